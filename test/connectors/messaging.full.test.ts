import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { connect as connectNats } from '@nats-io/transport-node';
import { connectAsync } from 'mqtt';
import { describe, expect, onTestFinished, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { MESSAGING_CONNECTORS } from '../../src/connectors/messaging/index.js';
import { MESSAGING_LIMITS } from '../../src/connectors/messaging/limits.js';
import { importPeer } from '../../src/connectors/messaging/links/peer.js';
import { Pool } from '../../src/connectors/messaging/pool.js';
import { Guard } from '../../src/outbound/index.js';
import { BROKERS, openSourceNode } from '../inbound/support.js';
import {
  certificate,
  HOST,
  resolver,
  startMockKafka,
  startMosquitto,
  startNats,
  startSmtp,
} from '../support/brokers.js';
import { eventually } from '../support/node.js';

const guardOf = (...allow) => new Guard({ allow, resolver });
const callOf = (input, more = {}) => ({
  input,
  idempotencyKey: 'job-1',
  tenant: 'one',
  guard: guardOf(HOST, 'other.test', '127.0.0.1'),
  signal: new AbortController().signal,
  ...more,
});
const failure = (code, isFinal, text = '') => ({
  code,
  message: expect.stringContaining(text),
  how: isFinal ? { isFinal } : expect.not.objectContaining({ isFinal: true }),
});

async function load(type) {
  const connector = await MESSAGING_CONNECTORS[type]();
  onTestFinished(() => connector.close());
  return (input, more = {}) => connector.call(callOf(input, more));
}

const mailOf = (port, action = {}, config = {}, rest = {}) => ({
  ...rest,
  data: {
    smtpConfig: { smtpHost: HOST, smtpPort: port, smtpCryptographicProtocol: 'NONE', ...config },
    smtpAction: {
      from: 'mill@example.test',
      to: 'ann@example.test',
      subject: 'Hello',
      body: 'Hi',
      ...action,
    },
  },
});
const recordOf = (port, rest = {}) => ({
  topic: { bootstrapServers: `${HOST}:${port}`, topicName: 'events' },
  message: { key: 'k', value: { n: 2n ** 70n } },
  ...rest,
});

describe('email', () => {
  test("runs a task with Camunda's inputs, a secret and STARTTLS", async () => {
    const { key, cert } = certificate();
    const { port, mails } = await startSmtp({ key, cert });
    const { mill } = await openSourceNode();
    await mill.setSecret('SMTP', 'right-password');
    const inputs = {
      protocol: 'smtp',
      'authentication.type': 'simple',
      'authentication.username': 'mill',
      'authentication.password': '{{secrets.SMTP}}',
      'data.smtpActionDiscriminator': 'sendEmailSmtp',
      'data.smtpConfig.smtpHost': HOST,
      'data.smtpConfig.smtpPort': String(port),
      'data.smtpConfig.smtpCryptographicProtocol': 'TLS',
      'data.smtpConfig.tls.ca': '=ca',
      'data.smtpAction.from': 'Mill <mill@example.test>',
      'data.smtpAction.to': '"Lee, Ann" <ann@example.test>, 550@example.test',
      'data.smtpAction.bcc': '=["bob@example.test"]',
      'data.smtpAction.subject': 'Your order',
      'data.smtpAction.body': 'It has left.',
      'data.smtpAction.attachments': '=[{filename: "a.txt", content: "aGVsbG8=", encoding: "base64"}]',
    };
    const task = { type: 'io.camunda:email:1', inputs, headers: { resultVariable: 'mail' } };
    await mill.deploy([defineProcess('mail').start().serviceTask('send', task).end().build()]);
    const { mail } = (await mill.run('mail', { ca: cert })).variables;
    expect(mail).toMatchObject({ subject: 'Your order', sent: true, rejected: ['550@example.test'] });
    expect(mails).toMatchObject([
      { to: ['ann@example.test', 'bob@example.test'], user: 'mill', secure: true },
    ]);
    for (const part of [`Message-ID: ${mail.messageId}`, 'It has left.', 'aGVsbG8='])
      expect(mails[0].text).toContain(part);
    expect(mails[0].text).not.toContain('bob@');
  });

  test('repeats its Message-ID, shares a connection within a tenant only, and tells 4xx from 5xx', async () => {
    const { port, seen } = await startSmtp();
    const send = await load('io.camunda:email:1');
    const { messageId } = await send(mailOf(port));
    expect((await send(mailOf(port))).messageId).toBe(messageId);
    expect((await send(mailOf(port), { idempotencyKey: 'job-2' })).messageId).not.toBe(messageId);
    expect(seen.connectionCount).toBe(1);
    await send(mailOf(port), { tenant: 'two' });
    expect(seen.connectionCount).toBe(2);
    await expect(send(mailOf(port, { to: '550@example.test' }))).rejects.toMatchObject(failure('550', true));
    await expect(send(mailOf(port, { to: '451@example.test' }))).rejects.toMatchObject(failure('451', false));
    const authentication = { username: 'mill', password: 'wrong' };
    await expect(send(mailOf(port, {}, {}, { authentication }))).rejects.toMatchObject(failure('535', true));
  });

  test('refuses injected headers, files, URLs and excess before it connects', async () => {
    const { port, seen } = await startSmtp();
    const send = await load('io.camunda:email:1');
    const injected = 'x\r\nBcc: eve@example.test';
    for (const action of [
      { subject: injected },
      { to: `ann@example.test ${injected}` },
      { from: 'a@example.test, b@example.test' },
      { to: 'nobody' },
      { to: '' },
      { to: 'a@example.test,'.repeat(MESSAGING_LIMITS.recipientsMax + 1) },
      { headers: { 'X-Note': injected } },
      { headers: { [injected]: 'x' } },
      { headers: { BCC: 'eve@example.test' } },
      { body: { path: import.meta.filename } },
      { attachments: [{ filename: 'a', content: '', path: import.meta.filename }] },
      { attachments: [{ filename: 'a', content: { href: `http://127.0.0.1:${port}/` } }] },
      { attachments: [{ filename: injected, content: '' }] },
    ])
      await expect(send(mailOf(port, action))).rejects.toMatchObject(failure('INVALID_INPUT', true));
    const body = 'x'.repeat(MESSAGING_LIMITS.mailBytesMax + 1);
    await expect(send(mailOf(port, { body }))).rejects.toMatchObject(failure('TOO_LARGE', true));
    expect(seen.connectionCount).toBe(0);
  });

  test('checks the name in a certificate, and sends nothing in the clear when TLS is asked for', async () => {
    const { key, cert } = certificate();
    const secure = await startSmtp({ key, cert, secure: true });
    const plain = await startSmtp({ disabledCommands: ['STARTTLS'] });
    const send = await load('io.camunda:email:1');
    const config = { smtpCryptographicProtocol: 'SSL', tls: { ca: cert } };
    await send(mailOf(secure.port, {}, config));
    await expect(send(mailOf(secure.port, {}, { ...config, smtpHost: 'other.test' }))).rejects.toThrow(
      'altnames',
    );
    await expect(send(mailOf(plain.port, {}, { smtpCryptographicProtocol: 'TLS' }))).rejects.toThrow(
      'STARTTLS',
    );
    expect([secure.mails.length, plain.mails.length]).toEqual([1, 0]);
  });
});

describe('MQTT', () => {
  test('publishes with QoS 1 and its key, reports a denial, and connects again after a restart', async () => {
    const mosquitto = await startMosquitto({ password: 'right-password' });
    const broker = { url: `mqtt://${HOST}:${mosquitto.port}`, username: 'mill', password: 'right-password' };
    const options = { username: 'mill', password: 'right-password', protocolVersion: 5, reconnectPeriod: 0 };
    const listener = await connectAsync(`mqtt://127.0.0.1:${mosquitto.port}`, options);
    await listener.subscribeAsync('open/#', { qos: 1 });
    const publish = await load('tidemill:mqtt');
    const message = { topic: 'open/a', body: { n: 1 }, headers: { kind: 'test' } };
    const [[, body, packet]] = await Promise.all([once(listener, 'message'), publish({ broker, message })]);
    await listener.endAsync();
    expect(String(body)).toBe('{"n":1}');
    expect(packet).toMatchObject({
      qos: 1,
      properties: { userProperties: { kind: 'test', 'idempotency-key': 'job-1' } },
    });

    await expect(publish({ broker, message: { topic: 'closed' } })).rejects.toMatchObject(
      failure('REFUSED', true),
    );
    await expect(publish({ broker, message: { topic: 'open/#' } })).rejects.toMatchObject(
      failure('INVALID_INPUT', true),
    );
    const large = { topic: 'open/a', body: new Uint8Array(MESSAGING_LIMITS.bodyBytesMax + 1) };
    await expect(publish({ broker, message: large })).rejects.toMatchObject(failure('TOO_LARGE', true));
    await mosquitto.stop();
    await expect(publish({ broker, message })).rejects.toMatchObject(failure('CONNECTION_FAILED', false));
    await mosquitto.start();
    await publish({ broker: { ...broker, version: '3' }, message: { topic: 'open/a' } });
    expect(await publish({ broker, message })).toEqual({ topic: 'open/a' });
  });
});

describe('NATS', () => {
  test('stores a repeated job once, and says when no stream takes the subject', async () => {
    const { from, manage } = await BROKERS.nats();
    const publish = await load('tidemill:nats');
    const input = {
      broker: { url: from.url },
      message: { subject: 'orders.new', body: 'one', headers: { n: 1 } },
    };
    expect(await publish(input)).toEqual({
      subject: 'orders.new',
      stream: 'ORDERS',
      sequence: 1,
      duplicate: false,
    });
    expect(await publish(input)).toMatchObject({ sequence: 1, duplicate: true });
    const stored = await manage(({ streams }) => streams.getMessage('ORDERS', { seq: 1 }));
    expect([stored.string(), stored.header.get('n')]).toEqual(['one', '1']);
    await expect(publish({ ...input, message: { subject: 'none' } })).rejects.toMatchObject(
      failure('REFUSED', false, 'No stream'),
    );
    await expect(publish({ ...input, message: { subject: 'a 0\r\nPUB b' } })).rejects.toMatchObject(
      failure('INVALID_INPUT', true),
    );
  });

  test('publishes without a stream, and reports a denied subject', async () => {
    const { port } = await startNats({ password: 'right-password' });
    const listener = await connectNats({
      servers: `127.0.0.1:${port}`,
      user: 'mill',
      pass: 'right-password',
    });
    onTestFinished(() => listener.close());
    const heard = [];
    listener.subscribe('open.a', { callback: (_error, message) => void heard.push(message.string()) });
    await listener.flush();
    const publish = await load('tidemill:nats');
    const broker = { url: `nats://${HOST}:${port}`, username: 'mill', password: 'right-password' };
    await publish({ broker, message: { subject: 'open.a', body: [1], jetStream: 'false' } });
    await eventually(() => expect(heard).toEqual(['[1]']));
    const denied = { subject: 'closed.a', jetStream: false };
    await expect(publish({ broker, message: denied })).rejects.toMatchObject(failure('REFUSED', true));
  });
});

test.each([
  ['tidemill:mqtt', 'mqtts', startMosquitto],
  ['tidemill:nats', 'tls', startNats],
])('%s checks the certificate against the name that it was given', async (type, scheme, start) => {
  const tls = certificate();
  const { port } = await start({ tls });
  const publish = await load(type);
  const message = { topic: 'a', subject: 'a', jetStream: false };
  const to = (host, ca) => publish({ broker: { url: `${scheme}://${host}:${port}`, tls: { ca } }, message });
  await to(HOST, tls.cert);
  await expect(to('other.test', tls.cert)).rejects.toThrow('altnames');
  await expect(to('127.0.0.1', tls.cert)).rejects.toThrow('altnames');
  await expect(to(HOST, null)).rejects.toThrow('self-signed');
  if (scheme === 'tls')
    await expect(publish({ broker: { url: `nats://${HOST}:${port}` }, message })).rejects.toThrow(
      'requires TLS',
    );
});

describe('Kafka', () => {
  test("produces from Camunda's inputs, and checks the addresses that the cluster advertises", async () => {
    const { port } = await startMockKafka();
    const produce = await load('io.camunda:connector-kafka:1');
    const advertised = produce(recordOf(port), { guard: guardOf(HOST) });
    await expect(advertised).rejects.toMatchObject(failure('FORBIDDEN', true, '127.0.0.1'));
    const input = recordOf(port, { headers: { kind: 'test' }, additionalProperties: { 'linger.ms': 5 } });
    expect(await produce(input)).toMatchObject({ topic: 'events', offset: 0, partition: expect.any(Number) });
    const read = execFileSync('kcat', [
      '-C',
      '-b',
      `127.0.0.1:${port}`,
      '-t',
      'events',
      '-eq',
      '-f',
      '%k %s %h',
    ]);
    expect(String(read)).toBe('k {"n":1180591620717411303424} kind=test,idempotency-key=job-1');
    for (const rest of [
      { schemaStrategy: { type: 'avro' } },
      { additionalProperties: { 'sasl.jaas.config': 'x' } },
    ])
      await expect(produce(recordOf(port, rest))).rejects.toMatchObject(failure('INVALID_INPUT', true));
  });

  test('uses TLS with the server name once there are credentials', async () => {
    const { key, cert } = certificate();
    const server = createTlsServer({ key, cert }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const produce = await load('io.camunda:connector-kafka:1');
    const rest = {
      authentication: { username: 'u', password: 'p' },
      additionalProperties: { 'ssl.truststore.certificates': cert },
    };
    const stopper = new AbortController();
    const produced = produce(recordOf(server.address().port, rest), { signal: stopper.signal });
    const [socket] = await once(server, 'secureConnection');
    stopper.abort(new Error('enough'));
    await expect(produced).rejects.toThrow('enough');
    expect(socket.servername).toBe(HOST);
    socket.destroy();
  });
});

test.each([
  ['io.camunda:email:1', (port) => mailOf(port)],
  ['io.camunda:connector-kafka:1', (port) => recordOf(port)],
  ['tidemill:mqtt', (port) => ({ broker: { url: `mqtt://${HOST}:${port}` }, message: { topic: 'a' } })],
  ['tidemill:nats', (port) => ({ broker: { url: `nats://${HOST}:${port}` }, message: { subject: 'a' } })],
])('%s obeys the guard, and hangs up on a silent server at the time-out', async (type, inputOf) => {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.resume().on('error', () => {}))).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const call = await load(type);
  const input = inputOf(server.address().port);
  await expect(call(input, { guard: guardOf() })).rejects.toMatchObject(failure('FORBIDDEN', true));
  expect(sockets).toEqual([]);

  const timeout = new AbortController();
  const called = call(input, { signal: timeout.signal });
  await once(server, 'connection');
  timeout.abort(new Error('too late'));
  await expect(called).rejects.toThrow('too late');
  await eventually(() => expect(sockets.filter(({ closed }) => !closed)).toHaveLength(0));
});

test("a pool closes what is idle, and bounds each tenant's connections", async () => {
  const lines = [];
  const pool = new Pool(
    async (line) => lines.push(line),
    () => [],
    5,
  );
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const uses = Array.from({ length: MESSAGING_LIMITS.connectionsMax }, (_, index) =>
    pool.use(callOf({}), index, () => held),
  );
  await expect(pool.use(callOf({}), 'more', async () => {})).rejects.toMatchObject(
    failure('TOO_MANY_CONNECTIONS', false),
  );
  await pool.use(callOf({}, { tenant: 'two' }), 'more', async () => {});
  release();
  await Promise.all(uses);
  await eventually(() => expect(lines.filter(({ signal }) => !signal.aborted)).toHaveLength(0));
});

test('a missing package is named', async () => {
  const name = 'a-package-that-is-not-installed';
  await expect(importPeer(name, () => import(name))).rejects.toMatchObject(
    failure('MISSING_PACKAGE', true, `npm install ${name}`),
  );
});
