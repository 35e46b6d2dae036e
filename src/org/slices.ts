import { setImmediate } from 'node:timers/promises';

const SLICE_LENGTH = 1000;

/** Lets the engine run between slices, so that one tenant's import does not hold up everyone's jobs. */
export async function inSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % SLICE_LENGTH === 0) await setImmediate();
  }
}
