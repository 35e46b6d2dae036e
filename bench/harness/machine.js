import { readFileSync, statfsSync } from 'node:fs';
import os from 'node:os';

// The magic numbers that Linux's statfs gives.
const FILE_SYSTEMS = new Map([
  [0xef53, 'ext4'],
  [0x58465342, 'XFS'],
  [0x9123683e, 'Btrfs'],
  [0x2fc12fc1, 'ZFS'],
  [0x794c7630, 'overlayfs'],
  [0x01021994, 'tmpfs'],
]);

/** Call it before measuring: the load average then tells whether the machine was otherwise idle. */
export function describeMachine() {
  return {
    processor: os.cpus()[0]?.model.trim() ?? 'unknown processor',
    cores: os.availableParallelism(),
    memoryGb: Math.round(os.totalmem() / 1e9),
    system: `${os.type()} ${os.release()} ${os.arch()}`,
    fileSystem: FILE_SYSTEMS.get(statfsSync(os.tmpdir()).type) ?? null,
    loadAverage: os.loadavg()[0],
    node: process.versions.node,
    tidemill: JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version,
  };
}

export function renderMachine(machine) {
  const { processor, cores, memoryGb, system, fileSystem, loadAverage, node, tidemill } = machine;
  const warning =
    fileSystem === 'tmpfs' ? ' **No write reached a disk: set TMPDIR to a folder that is on one.**' : '';
  return (
    `Tidemill ${tidemill} on Node ${node}. ${cores} cores (${processor}), ${memoryGb} GB, ${system}` +
    `${fileSystem ? `, data on ${fileSystem}` : ''}, load average ${loadAverage.toFixed(2)} at the start.${warning}`
  );
}
