// Answers the requests to one connection, in a thread of its own or in the engine's.
import { TRANSACTION_IDLE_MS_MAX } from '../backend.js';
import type { Connection } from './connection.js';
import {
  BEGIN_WRITE,
  type Failure,
  type Reply,
  type Request,
  type Statement,
  TRANSACTION_ENDED,
} from './messages.js';
import { writeBatch } from './write-batch.js';

export function failureOf(error: unknown): Failure {
  const { message, code } = error as Error & { code?: string };
  return { message, code };
}

export class Desk {
  /** What arrived during a feature's transaction, and must not become part of it. */
  readonly #held: Request[] = [];
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly send: (reply: Reply, request: Request) => void,
  ) {}

  receive(request: Request): void {
    if (request.operation === 'transact') {
      this.#answer(request);
      this.#watchTransaction();
    } else if (this.#idleTimer === undefined) {
      this.#answer(request);
    } else {
      this.#held.push(request);
    }
  }

  #answer(request: Request): void {
    let reply: Reply;
    try {
      reply = { id: request.id, result: this.#perform(request) };
    } catch (error) {
      reply = { id: request.id, failure: failureOf(error) };
    }
    this.send(reply, request);
  }

  #perform(request: Request): unknown {
    const { connection } = this;
    switch (request.operation) {
      case 'query':
        return connection.query(request.argument);
      case 'transact':
        return this.#transact(request.argument);
      case 'write':
        return { stale: writeBatch(connection, request.argument), buffer: request.argument.buffer };
      case 'close':
        connection.close();
        return undefined;
    }
  }

  #transact(statement: Statement): unknown {
    if (!this.connection.inTransaction && statement.sql !== BEGIN_WRITE) {
      const message = `the transaction was rolled back, after an error or ${TRANSACTION_IDLE_MS_MAX} ms of idleness`;
      throw Object.assign(new Error(message), { code: TRANSACTION_ENDED });
    }
    return this.connection.query(statement);
  }

  #watchTransaction(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    if (this.connection.inTransaction) {
      this.#idleTimer = setTimeout(() => {
        this.connection.rollBack();
        this.#watchTransaction();
      }, TRANSACTION_IDLE_MS_MAX);
    } else {
      for (const request of this.#held.splice(0)) this.#answer(request);
    }
  }
}
