// The entry of a SQLite thread. It imports little, because its start is part of every start of Tidemill.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { TRANSACTION_IDLE_MS_MAX } from '../backend.js';
import { Connection } from './connection.js';
import {
  BEGIN_WRITE,
  type Failure,
  type Reply,
  type Request,
  type Statement,
  type ThreadOptions,
  TRANSACTION_ENDED,
} from './messages.js';
import { writeBatch } from './write-batch.js';

/** Looking at the log's size is a system call, which a lone small append should not pay for. */
const WAL_CHECK_INTERVAL_BYTES = 4 * 1024 * 1024;
const WAL_BYTES_PER_WRITE_MIN = 4096;

const port = parentPort as MessagePort;
const options = workerData as ThreadOptions;
// A failure to open is this thread's uncaught error, which rejects the calls that wait for it.
const connection = open();

/** What arrived during a feature's transaction, and must not become part of it. */
const held: Request[] = [];
let idleTimer: NodeJS.Timeout | undefined;
let bytesSinceWalCheck = 0;

port.on('message', (request: Request) => {
  if (request.operation === 'transact') {
    answer(request);
    watchTransaction();
  } else if (idleTimer === undefined) {
    answer(request);
  } else {
    held.push(request);
  }
});

function open(): Connection {
  try {
    return new Connection(options);
  } catch (error) {
    // SQLite's own error class does not survive the way to the parent.
    const { message, code } = failureOf(error);
    throw Object.assign(new Error(message), { code });
  }
}

function answer(request: Request): void {
  let reply: Reply;
  try {
    reply = { id: request.id, result: perform(request) };
  } catch (error) {
    reply = { id: request.id, failure: failureOf(error) };
  }
  port.postMessage(reply, request.operation === 'write' ? [request.argument.buffer] : undefined);
  if (request.operation === 'close') port.close();
  if (request.operation === 'write') watchWal(request.argument.writes.at(-1)?.offsets.at(-1) ?? 0);
}

function perform(request: Request): unknown {
  switch (request.operation) {
    case 'query':
      return connection.query(request.argument);
    case 'transact':
      return transact(request.argument);
    case 'write':
      return { stale: writeBatch(connection, request.argument), buffer: request.argument.buffer };
    case 'close':
      connection.close();
      return undefined;
  }
}

function transact(statement: Statement): unknown {
  if (!connection.inTransaction && statement.sql !== BEGIN_WRITE) {
    const message = `the transaction was rolled back, after an error or ${TRANSACTION_IDLE_MS_MAX} ms of idleness`;
    throw Object.assign(new Error(message), { code: TRANSACTION_ENDED });
  }
  return connection.query(statement);
}

function watchTransaction(): void {
  clearTimeout(idleTimer);
  idleTimer = undefined;
  if (connection.inTransaction) {
    idleTimer = setTimeout(() => {
      connection.rollBack();
      watchTransaction();
    }, TRANSACTION_IDLE_MS_MAX);
  } else {
    for (const request of held.splice(0)) answer(request);
  }
}

function watchWal(bytesWritten: number): void {
  bytesSinceWalCheck += Math.max(bytesWritten, WAL_BYTES_PER_WRITE_MIN);
  if (bytesSinceWalCheck < WAL_CHECK_INTERVAL_BYTES) return;
  bytesSinceWalCheck = 0;
  try {
    connection.boundWal();
  } catch {
    // The log still holds every commit, and a failing disk will be reported by the write that meets it.
  }
}

function failureOf(error: unknown): Failure {
  const { message, code } = error as Error & { code?: string };
  return { message, code };
}
