import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, describe, expect, it } from 'vitest';
import { problemOf, readCallRecord } from '../../examples/sms-charge/call-record.js';
import { groupCommit } from '../../examples/sms-charge/group-commit.js';
import { Ledger } from '../../examples/sms-charge/ledger.js';
import { bestPrice, offersFor, priceOf } from '../../examples/sms-charge/tariffs.js';
import { generateTraffic } from '../../examples/sms-charge/traffic.js';
import { EXAMPLE, Sandbox } from '../cli/command.js';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const ALPHA = {
  switch: 'alpha',
  message_id: 'M1',
  sender: '+447700900001',
  recipient: '+12025550142',
  sent_at: '2025-03-03T10:15:00+01:00',
  segment: '2 of 12',
  length: '153',
};
const RECORD = {
  messageId: 'M1',
  sender: '+447700900001',
  recipient: '+12025550142',
  sentAt: Date.UTC(2025, 2, 3, 9, 15),
  part: 2,
  parts: 12,
  length: 153,
  hasSegment: true,
};

describe('call records', () => {
  it('take a length as a spreadsheet saves it, and need the segment column', () => {
    const { segment, ...without } = ALPHA;
    expect(readCallRecord({ ...ALPHA, length: '1.53E+02' }).length).toBe(153);
    expect(problemOf(readCallRecord({ ...without, segments: segment }))).toBe(
      'the segment column is missing',
    );
  });

  it('read alike from both switches, however the header is spelled', () => {
    const beta = {
      SWITCH: 'Beta',
      'Message ID': 'M1',
      Sender: '07700900001',
      Recipient: '0012025550142',
      sentAt: '20250303091500',
      Segment: '0500032A0C02',
      LENGTH: 153,
    };
    expect(readCallRecord(ALPHA)).toEqual({ source: 'alpha', ...RECORD });
    expect(readCallRecord(beta)).toEqual({ source: 'beta', ...RECORD });
    expect(problemOf(readCallRecord(beta))).toBeNull();
  });

  it.each([
    [{ switch: 'constructor' }, 'switch'],
    [{ message_id: ' ' }, 'message_id'],
    [{ sender: '447700900001' }, 'lost its +'],
    [{ sender: '+12025550100' }, 'not a subscriber'],
    [{ recipient: '4.477E+11' }, 'recipient'],
    [{ sent_at: '2025-02-30T10:00:00Z' }, 'sent_at'],
    [{ sent_at: '2025-03-03T10:00:00' }, 'sent_at'],
    [{ segment: '3 of 2' }, 'segment'],
    [{ segment: '0500032A0C02' }, 'segment'],
    [{ length: '161' }, 'length'],
  ])('are rejected for %j', (change, reason) => {
    expect(problemOf(readCallRecord({ ...ALPHA, ...change }))).toContain(reason);
  });
});

it.each([
  ['001', '+447700900002', '21:59', 1, 10, null],
  ['001', '+447700900002', '22:00', 3, 15, 'night'],
  ['499', '+12025550142', '23:00', 3, 75, null],
  ['500', '+447700900002', '05:59', 1, 2, 'night'],
  ['500', '+12025550142', '06:00', 4, 36, 'long-message'],
  ['500', '+447700900002', '01:00', 3, 7, 'night'],
  ['500', '+447700900002', '01:00', 5, 10, 'long-message'],
])('prices %s to %s at %s in %i parts at %i pence', (subscriber, recipient, time, parts, pence, offer) => {
  const message = {
    sender: `+447700900${subscriber}`,
    recipient,
    parts,
    sentAt: Date.parse(`2025-03-03T${time}Z`),
  };
  const price = priceOf(message);
  expect(bestPrice(message, price, offersFor(message, price))).toMatchObject({ pence, offer });
});

describe('the ledger', () => {
  it('gives a message to one instance, and the same answers after a restart', async () => {
    const path = join(sandbox.folder, 'parts.sqlite');
    const bringAll = (ledger: Ledger) =>
      Promise.all(
        [3, 1, 3, 2, 2].map((part, instance) =>
          ledger.addPart({ ...RECORD, parts: 3, part, sentAt: 1000 + part, length: part }, `i${instance}`),
        ),
      ).finally(() => ledger.close());
    const answers = await bringAll(new Ledger(path));
    expect(answers.map(({ outcome }) => outcome)).toEqual([
      'part',
      'part',
      'duplicate',
      'complete',
      'duplicate',
    ]);
    expect(answers[3].message).toMatchObject({ parts: 3, sentAt: 1001, length: 6 });
    expect(await bringAll(new Ledger(path))).toEqual(answers);
  });

  it('debits once however often its steps run, and has committed when it answers', async () => {
    const path = join(sandbox.folder, 'charges.sqlite');
    const [ledger, other] = [new Ledger(path), new Ledger(path)];
    const message = { ...RECORD, id: 'M1' };
    await expect(ledger.charge(message)).rejects.toThrow('has not been billed');
    for (const worker of [ledger, other, ledger]) {
      await Promise.all([
        worker.store(message),
        worker.bill(message, { tariff: 'saver', offer: null, pence: 7 }),
      ]);
      expect(await Promise.all([worker.charge(message), worker.charge(message)])).toEqual([7, 7]);
      expect(other.totals()).toEqual({ chargedPence: 7, billedPence: 7, messages: 1, incomplete: 0 });
    }
    ledger.close();
    other.close();
  });

  it('fails only the bad write of a group', async () => {
    const database = new Database(':memory:').exec('CREATE TABLE t (n INTEGER NOT NULL)');
    const { write } = groupCommit(database);
    const insert = database.prepare('INSERT INTO t VALUES (?)');
    const outcomes = await Promise.allSettled([1, null, 3].map((n) => write(() => insert.run(n))));
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(database.prepare('SELECT n FROM t').pluck().all()).toEqual([1, 3]);
    database.close();
  });
});

it('generates exactly the records asked for, the same for the same seed', () => {
  const records = (seed: number, count: number) => [...generateTraffic({ seed, count })];
  for (let count = 0; count < 100; count++) expect(records(count, count)).toHaveLength(count);
  expect(records(1, 50)).toEqual(records(1, 50));
  expect(records(1, 50)).not.toEqual(records(2, 50));
});

it('draws every element of the model', () => {
  const xml = readFileSync(join(EXAMPLE, 'sms-charge.bpmn'), 'utf8');
  const all = (pattern: RegExp) => [...xml.matchAll(pattern)].map((match) => match[1]).sort();
  expect(all(/bpmnElement="([^"]+)"/g)).toEqual(all(/<bpmn:\w+ id="([^"]+)"/g));
});
