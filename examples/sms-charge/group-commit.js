/**
 * Gathers the writes of one turn of the event loop into one transaction, so that they share an fsync.
 * `write(change)` resolves with what `change` returned, and only once it is on disk.
 */
export function groupCommit(database) {
  const applyAll = database.transaction((writes) => writes.map(({ change }) => change()));
  let waiting = [];

  function commit(writes) {
    try {
      // Immediate: what a change reads must still hold when it writes, even beside another worker process.
      applyAll.immediate(writes).forEach((result, index) => writes[index].resolve(result));
    } catch (error) {
      const busy = String(error.code).startsWith('SQLITE_BUSY');
      if (writes.length === 1 || busy) writes.forEach(({ reject }) => reject(error));
      // All were rolled back. Tried one by one, a bad write fails only its own job.
      else writes.forEach((write) => commit([write]));
    }
  }

  function flush() {
    const writes = waiting;
    waiting = [];
    if (writes.length > 0) commit(writes);
  }

  function write(change) {
    if (waiting.length === 0) setImmediate(flush);
    return new Promise((resolve, reject) => waiting.push({ change, resolve, reject }));
  }

  return { write, flush };
}
