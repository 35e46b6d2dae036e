import { setImmediate } from 'node:timers/promises';

const SLICE_LENGTH = 1000;

/** Lets the engine run between slices, so that one tenant's import does not hold up everyone's jobs. */
export async function inSlices<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
  sliceLength = SLICE_LENGTH,
): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % sliceLength === 0) await setImmediate();
  }
}
