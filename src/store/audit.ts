import { randomInt } from 'node:crypto';
import type { Kysely } from 'kysely';
import { type Principal, stringifyJson } from '../protocol/index.js';
import type { Tables } from './tables.js';

let lastKey = 0n;

/** Call in the transaction that makes the change, so that neither is kept without the other. `details` hold no secret. */
export async function recordAudit(
  db: Kysely<Tables>,
  { tenant, username }: Principal,
  action: string,
  subject: string,
  details: object = {},
): Promise<void> {
  const time = Date.now();
  // Rising, so that entries of one millisecond keep their order. The random part keeps nodes apart.
  const byClock = BigInt(time) * 1_000_000n + BigInt(randomInt(500_000));
  lastKey = byClock > lastKey ? byClock : lastKey + 1n;
  await db
    .insertInto('audit')
    .values({
      key: String(lastKey),
      tenant,
      time,
      username,
      action,
      subject,
      details: stringifyJson(details),
    })
    .execute();
}
