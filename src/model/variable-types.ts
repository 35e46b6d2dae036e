// The types that a model can declare for a variable.
import { Temporal } from 'temporal-polyfill';
import { Decimal, type Value } from '../protocol/index.js';

/** Gives the value in the type's own form, or undefined if it is not of the type. */
type Convert = (value: Value) => Value | undefined;

export interface VariableType {
  readonly name: string;
  readonly convert: Convert;
}

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** JSON has no dates, so text of the right form stands for one. Temporal alone would cut a date and time short. */
function temporal<T extends Value>(
  type: (new (...parts: never[]) => T) & { from(text: string): T },
  form: RegExp,
): Convert {
  return (value) => {
    if (value instanceof type) return value;
    try {
      return typeof value === 'string' && form.test(value) ? type.from(value) : undefined;
    } catch {
      return undefined;
    }
  };
}

const zoned = temporal(Temporal.ZonedDateTime, /\]$/);
const instant = temporal(Temporal.Instant, /T/);
const local = temporal(Temporal.PlainDateTime, /T/);

const CONVERTERS = new Map<string, Convert>(
  Object.entries<Convert>({
    integer: (value) => (typeof value === 'bigint' || Number.isInteger(value) ? value : undefined),
    real: (value) =>
      typeof value === 'number' || typeof value === 'bigint' || value instanceof Decimal ? value : undefined,
    boolean: (value) => (typeof value === 'boolean' ? value : undefined),
    string: (value) => (typeof value === 'string' ? value : undefined),
    binary: (value) => {
      if (typeof value !== 'string') return value instanceof Uint8Array ? value : undefined;
      return value.length % 4 === 0 && BASE64.test(value)
        ? new Uint8Array(Buffer.from(value, 'base64'))
        : undefined;
    },
    date: temporal(Temporal.PlainDate, /^\d{4}-\d\d-\d\d$/),
    time: temporal(Temporal.PlainTime, /^\d\d:\d\d(:\d\d(\.\d+)?)?$/),
    dateTime: (value) => (value instanceof Date ? value : (zoned(value) ?? instant(value) ?? local(value))),
    duration: temporal(Temporal.Duration, /^-?P/),
  }),
);

function listOf(convert: Convert): Convert {
  return (value) => {
    if (!Array.isArray(value)) return undefined;
    const items = value.map(convert);
    if (items.includes(undefined)) return undefined;
    return items.every((item, index) => item === value[index]) ? value : (items as Value[]);
  };
}

/** Reads `integer`, `date[]` and the like. Null fits every type. Throws with the reason for an unknown one. */
export function parseVariableType(name: string): VariableType {
  const [, base = '', brackets = ''] = /^(\w+)((?:\[\]){0,8})$/.exec(name) ?? [];
  const orNull =
    (inner: Convert): Convert =>
    (value) =>
      value === null ? null : inner(value);
  let convert = CONVERTERS.get(base);
  if (!convert) throw new Error(`is none of ${[...CONVERTERS.keys()].join(', ')}, or one of them with []`);
  for (let depth = 0; depth < brackets.length / 2; depth++) convert = listOf(orNull(convert));
  return { name, convert: orNull(convert) };
}
