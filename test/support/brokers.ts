// Real brokers and a mail server on loopback, each stopped when its test ends.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';
import { eventually } from './node.js';

/** Only the tests' resolver knows this name, so a client that looked it up for itself would fail. */
export const HOST = 'broker.test';
export const resolver = async (host: string) => (host.endsWith('.test') ? ['127.0.0.1'] : []);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'tidemill-broker-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** Self-signed, for `HOST` alone. */
export function certificate() {
  const folder = scratch();
  const [keyFile, certFile] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${HOST}`;
  const files = ['-addext', `subjectAltName=DNS:${HOST}`, '-keyout', keyFile, '-out', certFile];
  execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'ignore' });
  return { keyFile, certFile, key: readFileSync(keyFile, 'utf8'), cert: readFileSync(certFile, 'utf8') };
}

async function run(program: string, args: string[], ready: RegExp) {
  let child;
  let log = '';
  const start = async () => {
    log = '';
    // Debian puts the servers in /usr/sbin.
    const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
    child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.on('data', (text) => (log += text));
    await once(child, 'spawn').catch((cause) => {
      throw new Error(`These tests need the program ${program}, which .ci/run installs`, { cause });
    });
    await eventually(() => {
      if (!ready.test(log)) throw new Error(`${program} has not started:\n${log}`);
    });
  };
  const stop = async (signal = 'SIGTERM') => {
    if (!child.pid || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'exit');
  };
  onTestFinished(() => stop('SIGKILL'));
  await start();
  return { start, stop, log: () => log };
}

/** With `password`, only the user `mill` gets in, and may use only topics under `open/`. */
export async function startMosquitto({ tls = undefined, password = undefined } = {}) {
  const folder = scratch();
  const port = await freePort();
  const file = (name: string, lines: string[]) => {
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`, { mode: 0o600 });
    return join(folder, name);
  };
  const users = password && file('users', [`mill:${password}`]);
  if (users) execFileSync('mosquitto_passwd', ['-U', users]);
  const config = file('mosquitto.conf', [
    `user ${userInfo().username}`,
    'persistence true',
    `persistence_location ${folder}/`,
    'max_queued_messages 0',
    `listener ${port} 127.0.0.1`,
    ...(users
      ? [`password_file ${users}`, `acl_file ${file('acl', ['user mill', 'topic readwrite open/#'])}`]
      : ['allow_anonymous true']),
    ...(tls ? [`certfile ${tls.certFile}`, `keyfile ${tls.keyFile}`] : []),
  ]);
  return { port, ...(await run('mosquitto', ['-c', config], /running/)) };
}

/** With `password`, only the user `mill` gets in, and may not publish under `closed.`. */
export async function startNats({ tls = undefined, password = undefined } = {}) {
  const folder = scratch();
  const port = await freePort();
  const user = { user: 'mill', password, permissions: { publish: { deny: ['closed.>'] } } };
  const config = {
    listen: `127.0.0.1:${port}`,
    jetstream: { store_dir: folder },
    ...(password && { authorization: { users: [user] } }),
    ...(tls && { tls: { cert_file: tls.certFile, key_file: tls.keyFile } }),
  };
  writeFileSync(join(folder, 'nats.conf'), JSON.stringify(config, null, 2));
  return { port, ...(await run('nats-server', ['-c', join(folder, 'nats.conf')], /Server is ready/)) };
}

/** librdkafka's mock cluster, which takes the place of the address given with -b. It keeps nothing on disk. */
export async function startMockKafka() {
  const announced = /replaced with 127\.0\.0\.1:(\d+)/;
  const broker = await run(
    'kcat',
    '-C -b 127.0.0.1:1 -t keep -X test.mock.num.brokers=1'.split(' '),
    announced,
  );
  return { port: Number(announced.exec(broker.log())[1]) };
}

/** Refuses recipients whose name is a reply code, such as 550@example.test. */
export async function startSmtp(options = {}) {
  const mails = [];
  const seen = { connectionCount: 0 };
  const server = new SMTPServer({
    ...certificate(),
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 10,
    onConnect(_session, done) {
      seen.connectionCount++;
      done();
    },
    onAuth: ({ username, password }, _session, done) =>
      password === 'right-password' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo({ address }, _session, done) {
      const responseCode = Number.parseInt(address);
      done(responseCode ? Object.assign(new Error('Not this one'), { responseCode }) : null);
    },
    async onData(stream, { envelope, user, secure }, done) {
      const text = Buffer.concat(await stream.toArray()).toString();
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), text, user, secure });
      done();
    },
    ...options,
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { port: server.server.address().port, mails, seen, openCount: () => server.connections.size };
}
