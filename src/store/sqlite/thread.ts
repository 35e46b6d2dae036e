// The entry of a SQLite thread. It imports little, because its start is part of every start of Tidemill.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Connection } from './connection.js';
import { Desk, failureOf } from './desk.js';
import type { Request, ThreadOptions } from './messages.js';

/** Looking at the log's size is a system call, which a lone small append should not pay for. */
const WAL_CHECK_INTERVAL_BYTES = 4 * 1024 * 1024;
const WAL_BYTES_PER_WRITE_MIN = 4096;

const port = parentPort as MessagePort;
const options = workerData as ThreadOptions;
// A failure to open is this thread's uncaught error, which rejects the calls that wait for it.
const connection = open();

let bytesSinceWalCheck = 0;

const desk = new Desk(connection, (reply, request) => {
  port.postMessage(reply, request.operation === 'write' ? [request.argument.buffer] : undefined);
  if (request.operation === 'close') port.close();
  if (request.operation === 'write') watchWal(request.argument.writes.at(-1)?.offsets.at(-1) ?? 0);
});
port.on('message', (request: Request) => desk.receive(request));

function open(): Connection {
  try {
    return new Connection(options);
  } catch (error) {
    // SQLite's own error class does not survive the way to the parent.
    const { message, code } = failureOf(error);
    throw Object.assign(new Error(message), { code });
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
