// The parts of route schemas that several resources share.
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { KEY } from '../gateway/index.js';
import type { SearchResult } from '../protocol/index.js';
import type { Searchable } from '../search/index.js';

const FETCHED_NAMES_MAX = 1000;
/** Longer waits are cut to this. */
const WAIT_MS_MAX = 3_600_000;

export const KEY_PARAMS = z.object({ key: KEY });
export const NO_CONTENT = { 204: z.null().describe('Done') };
export const TENANT = z.string().nullish();
export const VARIABLE_NAMES = z.array(z.string()).max(FETCHED_NAMES_MAX).nullish();

/** Clients write these as 64-bit integers, which `parseJson` may give as a bigint. */
export const LONG = z
  .custom<number | bigint>(
    (value) => Number.isInteger(value) || typeof value === 'bigint',
    'expected an integer',
  )
  .meta({ type: 'integer', format: 'int64' });

/** Camunda only copies `operationReference` into its own log, so accepting it changes nothing. */
export const PLAIN_COMMAND = z.strictObject({ operationReference: LONG.nullish() });

/** A `requestTimeout`: none or 0 asks for the default, and a negative one for no wait. */
export function waitMsOf(requested: number | bigint | null | undefined, defaultMs: number): number {
  return requested ? Math.min(Math.max(Number(requested), 0), WAIT_MS_MAX) : defaultMs;
}

/** An object of these members, each of them text. */
export function texts<Name extends string>(...names: Name[]): z.ZodObject<Record<Name, z.ZodString>> {
  return z.object(Object.fromEntries(names.map((name) => [name, z.string()])) as Record<Name, z.ZodString>);
}

/** The item's schema is made from the same field table that `Item` is checked against. */
function itemOf<Item>({ itemSchema }: Searchable<Item>): z.ZodType<Item> {
  return itemSchema as unknown as z.ZodType<Item>;
}

export function pageOf<Item>(resource: Searchable<Item>): z.ZodType<SearchResult<Item>> {
  return z.object({
    items: z.array(itemOf(resource)),
    page: z.object({
      totalItems: z.int(),
      hasMoreTotalItems: z.boolean(),
      startCursor: z.string().nullable(),
      endCursor: z.string().nullable(),
    }),
  });
}

export async function noContent(
  reply: Pick<FastifyReply, 'statusCode'>,
  work: Promise<unknown>,
): Promise<null> {
  await work;
  reply.statusCode = 204;
  return null;
}
