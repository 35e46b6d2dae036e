// Closed-loop load: each of `inFlight` lanes starts its next operation when its last one has ended.

/**
 * Starts operations for `seconds`, or until `count` have started, and waits for them all.
 * The clock runs until the last one ends. Counting inside a fixed window would be unfair to a slow
 * system with thousands in flight, because its operations end in waves.
 */
export async function measureRate(operation, { inFlight, seconds = Infinity, count = Infinity }) {
  const startedAt = performance.now();
  const deadline = startedAt + seconds * 1000;
  let started = 0;
  let failed = false;
  const lane = async () => {
    while (!failed && started < count && performance.now() < deadline) {
      started += 1;
      await operation();
    }
  };
  try {
    await Promise.all(Array.from({ length: inFlight }, lane));
  } catch (error) {
    failed = true;
    throw error;
  }
  const elapsedSeconds = (performance.now() - startedAt) / 1000;
  return { inFlight, count: started, seconds: elapsedSeconds, perSecond: started / elapsedSeconds };
}

/** Times operations one after another, with nothing else in flight. */
export async function measureLatency(operation, { seconds }) {
  const timesMs = [];
  const deadline = performance.now() + seconds * 1000;
  do {
    const startedAt = performance.now();
    await operation();
    timesMs.push(performance.now() - startedAt);
  } while (performance.now() < deadline);
  return summariseTimes(timesMs);
}

export function summariseTimes(timesMs) {
  timesMs.sort((a, b) => a - b);
  const quantile = (share) => timesMs[Math.ceil(share * timesMs.length) - 1];
  return { count: timesMs.length, medianMs: quantile(0.5), p99Ms: quantile(0.99) };
}
