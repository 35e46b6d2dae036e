// A filter as a list of conditions, and what they mean for an item in memory. sql-filter.ts must agree.
import { comparable, type Field, type Fields, type Scalar, valueOf } from './fields.js';
import { compileLike } from './like.js';

type Comparison =
  | { readonly operator: '$in' | '$notIn' | 'contains'; readonly operand: readonly Scalar[] }
  | { readonly operator: '$gt' | '$gte' | '$lt' | '$lte'; readonly operand: Scalar }
  | { readonly operator: '$exists'; readonly operand: boolean }
  | { readonly operator: '$like'; readonly operand: string };

export type Condition = Comparison & {
  readonly name: string;
  readonly field: Field;
  readonly accepts: (value: Scalar | null) => boolean;
};

export interface Filter {
  readonly conditions: readonly Condition[];
  /** If there are any, one of them must hold as well. */
  readonly alternatives: readonly (readonly Condition[])[];
}

function compileTest(field: Field, { operator, operand }: Comparison): (value: Scalar) => boolean {
  switch (operator) {
    case '$in':
    case '$notIn': {
      const members = new Set(operand.map((member) => comparable(field, member)));
      return (value) => members.has(comparable(field, value)) === (operator === '$in');
    }
    case 'contains':
      return (list) => operand.every((member) => (list as unknown as Scalar[]).includes(member));
    case '$exists':
      return () => operand;
    case '$like':
      return compileLike(operand) as (value: Scalar) => boolean;
    case '$gt':
      return (value) => comparable(field, value) > comparable(field, operand);
    case '$gte':
      return (value) => comparable(field, value) >= comparable(field, operand);
    case '$lt':
      return (value) => comparable(field, value) < comparable(field, operand);
    case '$lte':
      return (value) => comparable(field, value) <= comparable(field, operand);
  }
}

function comparisonsOf(given: unknown): Comparison[] {
  if (given === undefined || given === null) return [];
  if (Array.isArray(given)) return [{ operator: 'contains', operand: given as Scalar[] }];
  if (typeof given !== 'object') return [{ operator: '$in', operand: [given as Scalar] }];
  return Object.entries(given).flatMap(([operator, operand]: [string, unknown]): Comparison[] => {
    if (operand === undefined || operand === null) return [];
    if (operator === '$eq') return [{ operator: '$in', operand: [operand as Scalar] }];
    if (operator === '$neq') return [{ operator: '$notIn', operand: [operand as Scalar] }];
    return [{ operator, operand } as Comparison];
  });
}

/** `given` must have passed the field's condition schema. */
export function conditionsOn(name: string, field: Field, given: unknown): Condition[] {
  return comparisonsOf(given).map((comparison) => {
    const test = compileTest(field, comparison);
    const { operator, operand } = comparison;
    const acceptsNull = operator === '$notIn' || (operator === '$exists' && !operand);
    const accepts = (value: Scalar | null): boolean => {
      if (!field.ofList) return value === null ? acceptsNull : test(value);
      const members = value as unknown as Scalar[];
      return acceptsNull ? members.every(test) : members.some(test);
    };
    return { ...comparison, name, field, accepts };
  });
}

export function readFilter(fields: Fields, given: Readonly<Record<string, unknown>>): Filter {
  const read = (members: Readonly<Record<string, unknown>>): Condition[] =>
    Object.entries(fields).flatMap(([name, field]) => conditionsOn(name, field, members[name]));
  const alternatives = (given.$or ?? []) as Record<string, unknown>[];
  return { conditions: read(given), alternatives: alternatives.map(read) };
}

export function matches({ conditions, alternatives }: Filter, item: object): boolean {
  const holds = ({ name, accepts }: Condition): boolean => accepts(valueOf(item, name));
  return (
    conditions.every(holds) && (alternatives.length === 0 || alternatives.some((other) => other.every(holds)))
  );
}

/** Keys in the only instances that can match, if the filter names any. */
export function locatingKeys({ conditions }: Filter): readonly string[] | undefined {
  const lists = conditions.flatMap(({ field, operator, operand }) =>
    field.locates && operator === '$in' ? [operand as readonly string[]] : [],
  );
  return lists.sort((a, b) => a.length - b.length)[0];
}
