import { AGGREGATE_FUNCTIONS } from './aggregate.js';
import { BOOLEAN_FUNCTIONS } from './boolean.js';
import { CONTEXT_FUNCTIONS } from './context.js';
import { CONVERSION_FUNCTIONS } from './conversion.js';
import { LIST_FUNCTIONS } from './list.js';
import { NUMERIC_FUNCTIONS } from './numeric.js';
import { PATTERN_FUNCTIONS } from './pattern.js';
import { RANGE_FUNCTIONS } from './range.js';
import type { BuiltIn } from './signature.js';
import { STRING_FUNCTIONS } from './string.js';
import { TEMPORAL_FUNCTIONS } from './temporal.js';

const ALL: readonly BuiltIn[] = [
  ...AGGREGATE_FUNCTIONS,
  ...BOOLEAN_FUNCTIONS,
  ...CONTEXT_FUNCTIONS,
  ...CONVERSION_FUNCTIONS,
  ...LIST_FUNCTIONS,
  ...NUMERIC_FUNCTIONS,
  ...PATTERN_FUNCTIONS,
  ...RANGE_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...TEMPORAL_FUNCTIONS,
];

/** The overloads of each name, in the order in which they are tried. */
export const BUILT_INS: ReadonlyMap<string, readonly BuiltIn[]> = new Map(
  ALL.map(({ name }) => [name, ALL.filter((builtIn) => builtIn.name === name)]),
);
