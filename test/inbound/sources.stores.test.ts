import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { SOURCE_LIMITS } from '../../src/inbound/index.js';
import { DEFAULT_TENANT } from '../../src/protocol/index.js';
import { eventually } from '../support/node.js';
import { collect, openSourceNode, ORDER, signed } from './support.js';

const SECRET = 'a secret for signing';
const from = { kind: 'webhook', secret: '{{secrets.HOOK}}' };
const HOOK = { name: 'hook', from, to: { process: 'order' } };

async function openHook(definition = {}) {
  const node = await openSourceNode();
  await node.mill.setSecret('HOOK', SECRET);
  await node.mill.deploy([ORDER]);
  const { path } = await node.mill.createSource({ ...HOOK, ...definition });
  const post = (id, body, { services } = node) =>
    services.sources.receive(path.split('/').at(-1), signed(SECRET, id, body), Buffer.from(body));
  return { ...node, path, post };
}

test('keeps a source, its counts and its memory of deliveries over a restart, and audits each change once', async () => {
  const { mill, post, close, where, path } = await openHook();
  const first = await post('a', '{"n":1}');
  expect((await mill.createSource(HOOK)).path).toBe(path);
  await expect(mill.createSource({ ...HOOK, format: 'text' })).rejects.toMatchObject({
    code: 'ALREADY_EXISTS',
  });
  await mill.updateSource({ ...HOOK, condition: '=body.n > 0' });
  await mill.disableSource('hook');
  expect(await mill.disableSource('hook')).toMatchObject({ state: 'DISABLED', isEnabled: false });
  await expect(post('b', '{"n":2}')).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  await mill.enableSource('hook');
  await close();

  const next = await openSourceNode({ where });
  expect(await post('a', '{"n":1}', next)).toEqual({ ...first, outcome: 'duplicate' });
  expect(await post('c', '{"n":0}', next)).toEqual({ outcome: 'filtered', processInstanceKey: null });
  expect(await next.mill.getSources()).toMatchObject([
    { path, state: 'LISTENING', counts: { accepted: 1, duplicate: 1, filtered: 1, rejected: 0 } },
  ]);
  const { sources } = next.services;
  expect(await sources.list('other')).toEqual([]);
  await expect(sources.rejections('other', 'hook')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await sources.remove({ tenant: 'other', username: 'test' }, 'hook')).toBe(false);
  expect(await next.mill.deleteSource('hook')).toEqual({ existed: true });
  await expect(post('d', '{}', next)).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  const audit = await next.store.reads
    .selectFrom('audit')
    .selectAll()
    .where('subject', '=', 'hook')
    .orderBy('key')
    .execute();
  expect(audit.map(({ action }) => action)).toEqual(
    ['create', 'update', 'disable', 'enable', 'delete'].map((verb) => `source.${verb}`),
  );
});

test('keeps the newest unusable messages, and retries one under a mended definition', async () => {
  const { mill, post } = await openHook({ variables: 'body.wrong', deliveryId: 'body.id' });
  const body = '{"id":12345678901234567890,"order":{"total":0.10000000000000000001}}';
  await expect(post('a', body)).rejects.toThrow('must give a context');
  await expect(post('a', body)).rejects.toThrow('must give a context');
  const [{ key }, ...others] = await mill.getSourceRejections('hook');
  expect(others).toEqual([]);
  await expect(mill.retrySourceRejection('hook', key)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });

  await mill.updateSource({ ...HOOK, variables: 'body.order', deliveryId: 'body.id' });
  expect(await mill.retrySourceRejection('hook', key)).toMatchObject({ outcome: 'accepted' });
  expect(await post('b', body)).toMatchObject({ outcome: 'duplicate' });
  expect(await mill.getSourceRejections('hook')).toEqual([]);
  const seen = collect(mill);
  await eventually(() => expect(String(seen[0]?.total)).toBe('0.10000000000000000001'));

  await expect(post('deep', `${'['.repeat(100)}${']'.repeat(100)}`)).rejects.toThrow('nested');
  await expect(post('long', Buffer.alloc(SOURCE_LIMITS.bodyBytesMax + 1, 0xff))).rejects.toThrow('larger');
  const long = (await mill.getSourceRejections('hook')).find(({ isTruncated }) => isTruncated);
  expect(long.bodyEncoding).toBe('base64');
  await expect(mill.retrySourceRejection('hook', long.key)).rejects.toMatchObject({ code: 'INVALID_STATE' });
  await mill.discardSourceRejection('hook', long.key);
  expect(await mill.getSourceRejections('hook')).toHaveLength(1);
  await Promise.allSettled(
    Array.from({ length: SOURCE_LIMITS.rejectionsMax }, (_, index) => post(`${index}`, '\0')),
  );
  expect(await mill.getSourceRejections('hook')).toHaveLength(SOURCE_LIMITS.rejectionsMax);
});

test('publishes a message once, and not while its start event is barred', async () => {
  const { mill, post, services, instanceCount } = await openHook({ to: { message: 'paid' }, format: 'text' });
  await mill.deploy([
    defineProcess('paid').start({ message: 'paid' }).serviceTask('work', { type: 'work' }).end().build(),
  ]);
  const { admission } = services.ownership;
  admission.setBars('test', [{ tenant: DEFAULT_TENANT, reason: 'the budget is spent' }]);
  await expect(post('a', 'hello')).rejects.toMatchObject({
    status: 503,
    message: expect.not.stringContaining('budget'),
  });
  expect((await mill.getSource('hook')).lastError).toContain('the budget is spent');
  admission.setBars('test', []);
  expect(await post('a', 'hello')).toMatchObject({ outcome: 'accepted' });
  expect(await post('a', 'hello')).toMatchObject({ outcome: 'duplicate' });
  expect(await instanceCount()).toBe(1);
  const seen = collect(mill);
  await eventually(() => expect(seen).toEqual([{ body: 'hello' }]));
});

test('refuses a definition that holds a credential or cannot work, and more sources than the limit', async () => {
  const { mill } = await openSourceNode({ connectors: false });
  const mqtt = { kind: 'mqtt', url: 'mqtt://broker.test', topics: ['a'] };
  for (const [change, message] of [
    [{ from: { ...from, secret: 'plain' } }, '{{secrets.NAME}}'],
    [{ from: { ...mqtt, username: 'u', password: 'plain' } }, '{{secrets.NAME}}'],
    [{ from: { ...mqtt, url: 'mqtt://u:plain@broker.test' } }, 'without credentials'],
    [{ from: { ...mqtt, topics: ['a/#/b'] } }, 'topic filter'],
    [{ from: { ...mqtt, tls: {} } }, 'mqtts://'],
    [{ from: { ...from, signatureHeader: 'x-mine' } }, 'hmac'],
    [{ to: { process: 'order', correlationKey: 'id' } }, 'either a process'],
    [{ condition: '1 +' }, 'condition'],
    [{ name: '../up' }, 'name'],
  ]) {
    await expect(mill.createSource({ ...HOOK, ...change })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(message),
    });
  }
  for (let index = 0; index < SOURCE_LIMITS.sourcesMax; index++)
    await mill.createSource({ ...HOOK, name: `s${index}` });
  await expect(mill.createSource(HOOK)).rejects.toMatchObject({ code: 'INVALID_STATE' });
  await expect(mill.updateSource({ ...HOOK, name: 's0', from: mqtt })).rejects.toThrow('cannot change');
});
