// The schemas of a search and of its items, made from a field table.
import { z } from 'zod';
import { LIMITS } from '../protocol/index.js';
import type { Field, Fields } from './fields.js';

export const PAGE_LIMIT_DEFAULT = 100;
const PAGE_LIMIT_MAX = 10_000;
/** Rows before `from` are read and dropped, so deeper pages take a cursor. */
const PAGE_FROM_MAX = 100_000;
const LIST_LENGTH_MAX = 1000;
const ALTERNATIVES_MAX = 20;
const TAGS_MAX = 10;

export interface SearchInput {
  readonly filter?: Readonly<Record<string, unknown>> | null;
  readonly sort?: readonly { readonly field: string; readonly order?: 'ASC' | 'DESC' | null }[] | null;
  readonly page?: {
    readonly limit?: number | null;
    readonly from?: number | null;
    readonly after?: string | null;
    readonly before?: string | null;
  } | null;
}

const KEY_RULE = 'expected a key, which is a string of digits';
// PostgreSQL refuses NUL even in a comparison.
const TEXT = z.string().refine((text) => !text.includes('\0'), 'expected text without NUL');

export function valueSchemaOf({ kind, values }: Field): z.ZodType {
  switch (kind) {
    case 'text':
      return values ? z.enum(values) : TEXT;
    case 'key':
      return z.string(KEY_RULE).regex(/^-?\d{1,25}$/, KEY_RULE);
    case 'integer':
      return z.int();
    case 'date':
      return z.iso.datetime({ offset: true, error: 'expected a date and time such as 2030-01-31T12:00:00Z' });
    case 'flag':
      return z.boolean();
    case 'tags':
      return z.array(TEXT.max(LIMITS.nameLengthMax));
    case 'headers':
      return z.record(z.string(), z.string());
    case 'records':
      return z.array(z.looseObject({}));
  }
}

/** A plain value, or the comparisons that suit the field. */
export function conditionSchemaOf(field: Field): z.ZodType {
  const value = valueSchemaOf(field);
  if (field.kind === 'tags') return (value as z.ZodArray).max(TAGS_MAX);
  const list = z.array(value).max(LIST_LENGTH_MAX);
  const isOrdered =
    field.kind === 'integer' || field.kind === 'date' || (field.kind === 'text' && !field.values);
  const comparisons: Record<string, z.ZodType> = {
    $eq: value,
    $neq: value,
    $exists: z.boolean(),
    $in: list,
    $notIn: list,
    ...(field.kind === 'text' && { $like: TEXT.max(LIMITS.nameLengthMax) }),
    ...(isOrdered && { $gt: value, $gte: value, $lt: value, $lte: value }),
  };
  return z.union([value, optionalMembers(comparisons)]);
}

/** Generated clients write null for what is not set. */
function optionalMembers(members: Record<string, z.ZodType>): z.ZodType<Record<string, unknown>> {
  return z.strictObject(
    Object.fromEntries(Object.entries(members).map(([name, schema]) => [name, schema.nullish()])),
  );
}

const PAGE = z
  .strictObject({
    limit: z.int().min(0).max(PAGE_LIMIT_MAX).nullish(),
    from: z.int().min(0).max(PAGE_FROM_MAX).nullish(),
    after: z.string().nullish(),
    before: z.string().nullish(),
  })
  .refine(
    ({ from, after, before }) => [from, after, before].filter(Boolean).length < 2,
    'expected only one of from, after and before',
  );

export function querySchemaOf(fields: Fields, further: Record<string, z.ZodType>): z.ZodType<SearchInput> {
  const filterable = Object.entries(fields).filter(
    ([, { kind }]) => kind !== 'headers' && kind !== 'records',
  );
  const sortable = filterable
    .filter(([, { kind, hidden }]) => kind !== 'tags' && !hidden)
    .map(([name]) => name);
  const conditions = Object.fromEntries(filterable.map(([name, field]) => [name, conditionSchemaOf(field)]));
  const $or = z.array(optionalMembers(conditions)).max(ALTERNATIVES_MAX);
  const term = z.strictObject({ field: z.enum(sortable), order: z.enum(['ASC', 'DESC']).nullish() });
  return z.strictObject({
    filter: optionalMembers({ ...conditions, ...further, $or }).nullish(),
    sort: z.array(term).max(sortable.length).nullish(),
    page: PAGE.nullish(),
  });
}

export function itemSchemaOf(fields: Fields): z.ZodObject {
  const members = Object.entries(fields)
    .filter(([, { hidden }]) => !hidden)
    .map(([name, field]): [string, z.ZodType] => {
      const value = valueSchemaOf(field);
      return [name, field.nullable ? value.nullable() : value];
    });
  return z.object(Object.fromEntries(members));
}
