// How a built-in function declares its parameters, and how a call is matched to one of its overloads.
import type { Numeric } from '../../protocol/index.js';
import type { Context } from '../context.js';
import { isNumeric, toInteger } from '../numbers.js';
import { nullBecause, wrongType } from '../reasons.js';
import { type Entries, type FeelValue, isEntries } from '../values.js';
import { spend, spendOnText } from '../work.js';

export interface Parameter<T> {
  readonly name: string;
  /** Completes "must be …". */
  readonly expected: string;
  /** Undefined for a value of the wrong type. */
  readonly accept: (value: FeelValue) => T | undefined;
  readonly isOptional?: boolean;
  /** Makes one argument out of this and all later positional ones. */
  readonly gather?: (values: FeelValue[]) => FeelValue;
}

export interface BuiltIn {
  readonly name: string;
  readonly parameters: readonly Parameter<unknown>[];
  readonly run: (...args: unknown[]) => FeelValue;
}

type Accepted<Parameters> = {
  -readonly [Index in keyof Parameters]: Parameters[Index] extends Parameter<infer T> ? T : never;
};

/** `run` is given the context after its arguments. Defining a name again adds an overload. */
export function define<const Parameters extends readonly Parameter<unknown>[]>(
  name: string,
  parameters: Parameters,
  run: (...args: [...Accepted<Parameters>, Context]) => FeelValue,
): BuiltIn {
  return { name, parameters, run: run as BuiltIn['run'] };
}

export type Kind<T> = (name: string) => Parameter<T>;

export function kind<T>(expected: string, accept: (value: FeelValue) => T | undefined): Kind<T> {
  return (name) => ({ name, expected, accept });
}

export const anything: Kind<FeelValue> = kind('any value', (value) => value);
export const number: Kind<Numeric> = kind('a number', (value) => (isNumeric(value) ? value : undefined));
export const integer: Kind<number> = kind('a number', (value) =>
  isNumeric(value) ? toInteger(value) : undefined,
);
export const entries: Kind<Entries> = kind('a context', (value) => (isEntries(value) ? value : undefined));
export const list: Kind<FeelValue[]> = kind('a list', (value) => (Array.isArray(value) ? value : undefined));

/** Pays for reading the string once. */
export const text: Kind<string> = kind('a string', (value) => {
  if (typeof value !== 'string') return undefined;
  spendOnText(value.length);
  return value;
});

/** Pays for reading the list once. */
export function listOf<T extends FeelValue>(expected: string, is: (item: FeelValue) => item is T): Kind<T[]> {
  return kind(`a list of ${expected}`, (value) => {
    if (!Array.isArray(value)) return undefined;
    spend(value.length);
    return value.every(is) ? (value as T[]) : undefined;
  });
}

/** Null if it is left out. */
export function optional<T>(parameter: Parameter<T>): Parameter<T | null> {
  return {
    ...parameter,
    isOptional: true,
    accept: (value) => (value === null ? null : parameter.accept(value)),
  };
}

/** A list that may also be written as its items: `sum([1, 2])` or `sum(1, 2)`. */
export function spread<T>(parameter: Parameter<T>): Parameter<T> {
  return {
    ...parameter,
    gather: (values) => (values.length === 1 && Array.isArray(values[0]) ? values[0] : values),
  };
}

/** One or more further arguments, as a list. */
export function rest<T>(parameter: Parameter<T>): Parameter<T> {
  return { ...parameter, gather: (values) => values };
}

/** Picks one parameter's value from the arguments as written. */
type Pick = (args: FeelValue[]) => FeelValue;

interface Binding {
  readonly builtIn: BuiltIn;
  readonly slots: readonly { parameter: Parameter<unknown>; pick: Pick; reason: string }[];
}

function bind(builtIn: BuiltIn, count: number, names: readonly string[] | null): Binding | null {
  const { parameters } = builtIn;
  const fits = names
    ? names.every((name) => parameters.some((parameter) => parameter.name === name))
    : count <= parameters.length || parameters.at(-1)?.gather !== undefined;
  const positions = parameters.map(({ name }, index) =>
    names ? names.indexOf(name) : index < count ? index : -1,
  );
  if (!fits || parameters.some(({ isOptional }, index) => !isOptional && positions[index] === -1))
    return null;
  const slots = parameters.map((parameter, index) => {
    const { gather } = parameter;
    const at = positions[index] ?? -1;
    const pick: Pick = gather
      ? (args) => gather(args.slice(at, names ? at + 1 : count))
      : (args) => (at < 0 ? null : (args[at] ?? null));
    return {
      parameter,
      pick,
      reason: `'${parameter.name}' of ${builtIn.name}() must be ${parameter.expected}, but is %`,
    };
  });
  return { builtIn, slots };
}

/** Counts and names of arguments are matched now, and their types on each call. */
export function bindCall(
  overloads: readonly BuiltIn[],
  count: number,
  names: readonly string[] | null,
): (args: FeelValue[], context: Context) => FeelValue {
  const bindings = overloads.flatMap((overload) => bind(overload, count, names) ?? []);
  if (bindings.length === 0) {
    const given = names ? `the arguments (${names.join(', ')})` : `${count} argument(s)`;
    const reason = `${overloads[0]?.name ?? ''}() cannot be called with ${given}`;
    return () => nullBecause(reason);
  }
  return (args, context) => {
    let nearest = -1;
    let reason = '';
    let refused: FeelValue = null;
    for (const { builtIn, slots } of bindings) {
      const accepted: unknown[] = [];
      for (const slot of slots) {
        const value = slot.pick(args);
        const converted = slot.parameter.accept(value);
        if (converted === undefined) {
          // Blame the overload that came closest.
          if (accepted.length > nearest) [nearest, reason, refused] = [accepted.length, slot.reason, value];
          break;
        }
        accepted.push(converted);
      }
      if (accepted.length === slots.length) return builtIn.run(...accepted, context);
    }
    return wrongType(reason, refused);
  };
}
