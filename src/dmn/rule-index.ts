// Narrows a long table to the rules that can match, by the column that lists the most distinct constants.
import type { FeelValue } from '../feel/index.js';

type Key = string | number;

/** Below this, testing every rule costs no more than the look-up. */
const RULES_MIN = 8;
/** Only what reads the same in FEEL and JavaScript: no escapes, and integers that a double holds. */
const CONSTANT = /\s*(?:"([^"\\\n\r]*)"|(-?\d{1,15}))\s*(?:,|$)/y;

/** The values of a cell such as `"a", "b"` or `1, 2`. Undefined for any other cell. */
function constantsOf(cell: string): Set<Key> | undefined {
  const keys = new Set<Key>();
  CONSTANT.lastIndex = 0;
  do {
    const found = CONSTANT.exec(cell);
    if (!found) return undefined;
    keys.add(found[1] ?? Number(found[2]));
  } while (CONSTANT.lastIndex < cell.length);
  return keys;
}

interface ColumnIndex {
  readonly column: number;
  readonly byKey: Map<Key, number[]>;
  /** The rules whose cell is not a list of constants. */
  readonly others: number[];
  /** Rules left to test, on average. */
  readonly cost: number;
}

function indexColumn(cells: readonly (readonly string[])[], column: number): ColumnIndex {
  const byKey = new Map<Key, number[]>();
  const others: number[] = [];
  let listed = 0;
  cells.forEach((row, rule) => {
    const keys = constantsOf(row[column] ?? '');
    if (!keys) others.push(rule);
    for (const key of keys ?? []) {
      const rules = byKey.get(key);
      if (rules) rules.push(rule);
      else byKey.set(key, [rule]);
      listed++;
    }
  });
  return { column, byKey, others, cost: others.length + listed / Math.max(byKey.size, 1) };
}

function merge(first: readonly number[], second: readonly number[]): readonly number[] {
  if (second.length === 0) return first;
  const merged: number[] = [];
  let next = 0;
  for (const rule of first) {
    while ((second[next] ?? Infinity) < rule) merged.push(second[next++] as number);
    merged.push(rule);
  }
  while (next < second.length) merged.push(second[next++] as number);
  return merged;
}

/** `cells` holds the input entries of each rule. The function gives positions of rules, in order. */
export function indexRules(
  cells: readonly (readonly string[])[],
  columns: number,
): (inputs: readonly FeelValue[]) => readonly number[] {
  const all = cells.map((_, rule) => rule);
  let best: ColumnIndex | undefined;
  for (let column = 0; column < columns && all.length >= RULES_MIN; column++) {
    const index = indexColumn(cells, column);
    if (index.cost < (best?.cost ?? all.length)) best = index;
  }
  if (!best) return () => all;
  const { column, byKey, others } = best;
  return (inputs) => {
    const input = inputs[column];
    // A bigint or a decimal may equal a constant without being the same key.
    if (typeof input !== 'string' && typeof input !== 'number') return all;
    const rules = byKey.get(input);
    return rules ? merge(rules, others) : others;
  };
}
