// SQLite in the caller's thread, for tests: the same SQL, with no thread to start or wait for.
import type { Backend } from '../backend.js';
import { SqliteBackend } from './backend.js';
import { Connection } from './connection.js';
import { Desk } from './desk.js';
import type { Reply, Request } from './messages.js';
import { errorOf, type SqliteClient } from './thread-client.js';

/** With a folder, the database is the file in it. */
export async function openInThread(partitionCount: number, folder?: string): Promise<Backend> {
  const waiting = new Map<number, (reply: Reply) => void>();
  const desk = new Desk(
    new Connection(folder === undefined ? { folder: '', role: 'memory' } : { folder, role: 'writer' }),
    (reply) => {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    },
  );
  let nextId = 0;
  const call: SqliteClient['call'] = (operation, argument) =>
    new Promise((resolve, reject) => {
      waiting.set(nextId, ({ result, failure }) =>
        failure ? reject(errorOf(failure)) : resolve(result as never),
      );
      desk.receive({ id: nextId++, operation, argument } as Request);
    });
  const backend = new SqliteBackend((role) => ({
    call,
    close: async () => (role === 'writer' ? call('close', undefined) : undefined),
  }));
  await backend.open(partitionCount);
  return backend;
}
