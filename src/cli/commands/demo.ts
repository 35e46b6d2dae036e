import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Server, startServer } from '../../server/index.js';
import { DemoTraffic } from '../demo-traffic.js';
import type { ExitStatus } from '../failure.js';
import { portOrAny } from '../free-port.js';
import { loadHandlers } from '../handler-module.js';
import { createLogger } from '../log.js';
import { DEFAULT_PORT, explainStartFailure, type ServerFlags, serverOptionsOf } from '../server-flags.js';
import { listenForStop } from '../signals.js';

export interface DemoFlags extends ServerFlags {
  data?: string;
  rate: number;
}

interface TrafficModule {
  generateTraffic: (options: { seed: number }) => Iterator<object, never>;
}

const EXAMPLE = new URL('../../../examples/sms-charge/', import.meta.url);

function examplePath(name: string): string {
  return fileURLToPath(new URL(name, EXAMPLE));
}

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tidemill-demo-'));
  // On exit rather than after the drain, so that a second Ctrl-C or a closed terminal leaves nothing either.
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  process.once('SIGHUP', () => process.exit(128 + constants.signals.SIGHUP));
  return folder;
}

/** A path as it can be pasted into a shell in the current folder. */
function pasteable(path: string): string {
  const near = relative('.', path);
  const shown = near.startsWith('..') ? path : near;
  return /^[\w./\\:@-]+$/.test(shown) ? shown : `"${shown}"`;
}

function welcome({ url, generatedPassword }: Server, flags: DemoFlags): string {
  const known = flags.adminPassword === undefined ? 'from the first start' : 'that you set';
  const script = process.argv[1] ?? '';
  const command = script.endsWith('.js') ? `node ${pasteable(script)}` : 'npx tidemill';
  return `Tidemill is listening on ${url}
Sign in as admin with the password ${generatedPassword ?? known}

The sms-charge example is deployed, and is charging ${flags.rate} generated records a second.
Run a file of records through it from another terminal:

  ${command} start sms-charge --from ${pasteable(examplePath('records.csv'))} --sum charged --count outcome --url ${url} --password=${generatedPassword ?? 'PASSWORD'}

Ctrl-C stops the demo${flags.data === undefined ? ' and removes its data' : ''}.
`;
}

async function runExample(server: Server, data: string, flags: DemoFlags, stop: AbortSignal): Promise<void> {
  // The ledger must live and die with the store, whose instance keys it holds.
  process.env.SMS_LEDGER = join(data, 'sms-ledger.sqlite');
  const module = await loadHandlers(examplePath('workers.js'));
  const { generateTraffic } = (await import(new URL('traffic.js', EXAMPLE).href)) as TrafficModule;
  const mill = server.embed();
  try {
    await mill.deploy([examplePath('sms-charge.bpmn')]);
    for (const { type, handler, options } of module.handlers) mill.work(type, handler, options);
    console.log(welcome(server, flags));
    // A new seed each time, or a kept ledger would know every record as a duplicate.
    await new DemoTraffic(mill, generateTraffic({ seed: Date.now() })).run(flags.rate, stop);
  } finally {
    await mill.close();
    await module.close();
  }
}

export async function demo(flags: DemoFlags): Promise<ExitStatus> {
  const stop = listenForStop();
  const data = flags.data ?? temporaryFolder();
  const port = flags.port ?? (await portOrAny(flags.host, DEFAULT_PORT));
  const logger = createLogger(flags.logLevel);
  const server = await startServer({ ...serverOptionsOf(flags), port, data, logger }).catch(
    (error: unknown) => {
      throw explainStartFailure(error, flags);
    },
  );
  try {
    await server.ready;
    await runExample(server, data, flags, stop.signal);
  } finally {
    await server.close();
  }
  return 0;
}
