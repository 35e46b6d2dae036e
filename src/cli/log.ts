import { destination, pino, stdTimeFunctions } from 'pino';
import type { Logger } from '../protocol/index.js';

/** JSON lines on standard error, which leaves standard output to what a person must read. */
export function createLogger(level: string): Logger {
  return pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination({ dest: process.stderr.fd, sync: true }),
  );
}
