// A large organisation on a server in this process, over its socket: importing, changing, reading and restarting.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { UsageError } from '../harness/options.js';

const TEAM_SIZE = 25;
const REPEATS = 11;

export const description = 'Import, change, search, export and reload a large organisation, on SQLite.';
export const options = { users: { type: 'string', help: 'How many people (default 50000).' } };

function sampleFile(userCount) {
  const rows = ['type,id,name,parent,unit,isHead,email,positions,groups', 'group,all,All,,,,,,'];
  for (let at = 0; at < userCount; at++) {
    const team = Math.floor(at / TEAM_SIZE);
    const isHead = at % TEAM_SIZE === 0;
    if (isHead) {
      rows.push(`unit,unit-${team},Unit ${team},${team > 0 ? `unit-${(team - 1) >> 3}` : ''},,,,,`);
      rows.push(`position,head-${team},Head,,unit-${team},yes,,,`);
    }
    rows.push(
      `user,user-${at},User ${at},,unit-${team},,user-${at}@example.com,${isHead ? `head-${team}` : ''},all`,
    );
  }
  return { name: 'organisation.csv', content: Buffer.from(rows.join('\n')) };
}

export async function measure({ users = '50000' }) {
  const userCount = Number(users);
  if (!Number.isInteger(userCount) || userCount < 1000) throw new UsageError('--users must be 1000 or more.');
  const { connect } = await import('../../dist/client/index.js');
  const { startServer } = await import('../../dist/server/index.js');
  const data = mkdtempSync(join(tmpdir(), 'tidemill-bench-'));
  const password = randomUUID();
  const steps = [];
  const time = async (step, work, repeats = 1) => {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const times = [];
    for (let round = 0; round < repeats; round++) {
      const start = performance.now();
      await work(round);
      times.push(performance.now() - start);
    }
    delay.disable();
    steps.push({ step, ms: times.sort((a, b) => a - b)[repeats >> 1], stallMs: delay.max / 1e6 });
  };
  let server, mill;
  const start = async () => {
    server = await startServer({ data, port: 0, adminPassword: password, drainMs: 0 });
    await server.ready;
    mill = await connect({ url: server.url, username: 'admin', password });
  };
  const stop = async () => {
    await mill?.close();
    await server?.close();
  };
  try {
    await start();
    const file = sampleFile(userCount);
    await time('Preview the CSV file', () => mill.importOrganisation(file, { preview: true }));
    await time('Import it', () => mill.importOrganisation(file));
    await time('Import it again, unchanged', () => mill.importOrganisation(file));
    await time(
      'Move a user',
      (at) => mill.saveUser({ username: `user-${at + 1}`, units: ['unit-9'] }),
      REPEATS,
    );
    await time('Move a unit', (at) => mill.saveUnit({ id: `unit-${at + 20}`, parent: 'unit-0' }), REPEATS);
    await time('Search by name', (at) => mill.getUsers({ text: `user 12${at}` }), REPEATS);
    await time('Get the tree', () => mill.getOrganisationTree());
    await time('Export as CSV', () => mill.exportOrganisation('csv'));
    const before = await mill.exportOrganisation();
    await stop();
    await time('Start the server and sign in', start);
    return { passed: before === (await mill.exportOrganisation()), userCount, steps };
  } finally {
    await stop();
    rmSync(data, { recursive: true, force: true });
  }
}

export function render({ userCount, steps }) {
  return [
    `| With ${userCount} people | Time, ms | Longest stall of the event loop, ms |`,
    '|---|---|---|',
    ...steps.map(({ step, ms, stallMs }) => `| ${step} | ${Math.round(ms)} | ${Math.round(stallMs)} |`),
  ].join('\n');
}
