import { z } from 'zod';
import { stringifyJson } from '../protocol/index.js';
import type { Field } from './fields.js';
import { type Condition, conditionsOn } from './filter.js';
import { conditionSchemaOf } from './query-schema.js';
import type { HistoryFilter } from './searchable.js';

const VARIABLE_FILTERS_MAX = 20;
const JSON_TEXT: Field = { kind: 'text' };
const SCHEMA = z
  .array(z.strictObject({ name: z.string(), value: conditionSchemaOf(JSON_TEXT) }))
  .max(VARIABLE_FILTERS_MAX);

/** `given` must have passed the filter's schema. */
export function variableConditionsOf(given: unknown): Condition[] {
  return ((given ?? []) as { name: string; value: unknown }[]).flatMap(({ name, value }) =>
    conditionsOn(name, JSON_TEXT, value),
  );
}

/** Each member names a variable of the scope with the key that `scopeKeyOf` gives, and compares its JSON text. */
export function variablesFilter<Item>(
  filterName: string,
  scopeKeyOf: (item: Item) => string,
): HistoryFilter<Item> {
  return {
    schemas: { [filterName]: SCHEMA },
    compile(filter) {
      const conditions = variableConditionsOf(filter[filterName]);
      if (conditions.length === 0) return undefined;
      return (replay, item) =>
        conditions.every(({ name, accepts }) => {
          const value = replay.tokenWith(scopeKeyOf(item))?.variables?.get(name);
          return accepts(value === undefined ? null : stringifyJson(value));
        });
    },
  };
}
