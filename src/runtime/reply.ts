import type { TidemillError } from '../protocol/index.js';

/** Called exactly once. Commands take a callback, which spares the hot path a promise for each. */
export type Reply<T> = (error: TidemillError | undefined, value: T) => void;

export function refuse<T>(reply: Reply<T>, error: TidemillError): void {
  reply(error, undefined as T);
}

export function replied<T>(call: (reply: Reply<T>) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    call((error, value) => (error ? reject(error) : resolve(value)));
  });
}
