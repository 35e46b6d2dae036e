import { constants } from 'node:os';

/** Under `npm start`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 250;

export interface StopRequest {
  signal: AbortSignal;
  requested: Promise<void>;
}

/** The first SIGINT or SIGTERM asks the command to finish. A second ends the process at once. */
export function listenForStop(): StopRequest {
  const controller = new AbortController();
  let firstAt = 0;
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => {
      if (!controller.signal.aborted) {
        firstAt = performance.now();
        controller.abort();
      } else if (performance.now() - firstAt > ECHO_MS) {
        process.exit(128 + constants.signals[name]);
      }
    });
  }
  // Signal listeners do not keep a process alive, and a command may be waiting for nothing else.
  const keepAlive = setInterval(() => undefined, 2 ** 30);
  const requested = new Promise<void>((resolve) => {
    controller.signal.addEventListener('abort', () => {
      clearInterval(keepAlive);
      resolve();
    });
  });
  return { signal: controller.signal, requested };
}
