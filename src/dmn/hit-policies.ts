// From the rules that matched to a table's result.
import { compare, equals, type FeelValue, typeNameOf } from '../feel/index.js';
import { describe, formula } from './feel-values.js';
import type { Reader } from './reader.js';
import { DecisionFailure } from './scope.js';
import { children, type DmnNode, text } from './xml.js';

export interface Hit {
  readonly rule: { readonly id: string; readonly index: number; readonly label: string };
  /** One for each output. */
  readonly values: readonly FeelValue[];
  /** The only output, or a context of them all. */
  readonly result: FeelValue;
}

export interface HitPolicy {
  readonly stopsAtFirst?: true;
  /** Wants its hits in the order of the output values. */
  readonly ranks?: true;
  /** The result with no hit and no default, if it is not null. */
  readonly empty?: FeelValue;
  combine(hits: readonly [Hit, ...Hit[]]): FeelValue;
}

const RULES_NAMED_MAX = 5;
const sum = formula('sum(x)');
const first: HitPolicy['combine'] = ([hit]) => hit.result;
const list: HitPolicy['combine'] = (hits) => hits.map(({ result }) => result);

function unique(hits: readonly [Hit, ...Hit[]]): FeelValue {
  if (hits.length === 1) return hits[0].result;
  const named = hits.slice(0, RULES_NAMED_MAX).map(({ rule }) => rule.label);
  if (hits.length > named.length) named.push('…');
  throw new DecisionFailure(
    `the hit policy UNIQUE allows one match, but ${hits.length} rules match: ${named.join(', ')}`,
  );
}

function any([hit, ...rest]: readonly [Hit, ...Hit[]]): FeelValue {
  const other = rest.find(({ result }) => equals(result, hit.result) !== true);
  if (!other) return hit.result;
  throw new DecisionFailure(
    `the hit policy ANY needs equal outputs, but ${hit.rule.label} and ${other.rule.label} match and differ`,
  );
}

function total(hits: readonly [Hit, ...Hit[]]): FeelValue {
  const wrong = hits.find(({ result }) => typeNameOf(result) !== 'number');
  if (!wrong) return sum(list(hits));
  throw new DecisionFailure(`SUM needs numbers, but ${wrong.rule.label} gives ${describe(wrong.result)}`);
}

function extreme(name: string, sign: number): HitPolicy['combine'] {
  return (hits) => {
    let best = hits[0].result;
    for (const { rule, result } of hits) {
      const order = compare(result, best);
      if (order === null) {
        throw new DecisionFailure(
          `${name} needs values of one ordered type, but ${rule.label} gives ${describe(result)}`,
        );
      }
      if (order * sign > 0) best = result;
    }
    return best;
  };
}

const UNIQUE: HitPolicy = { combine: unique };

const POLICIES = new Map<string, HitPolicy>([
  ['UNIQUE', UNIQUE],
  ['FIRST', { combine: first, stopsAtFirst: true }],
  ['ANY', { combine: any }],
  ['PRIORITY', { combine: first, ranks: true }],
  ['RULE ORDER', { combine: list }],
  ['OUTPUT ORDER', { combine: list, ranks: true }],
  ['COLLECT', { combine: list }],
]);

const AGGREGATIONS = new Map<string, HitPolicy>([
  ['SUM', { combine: total }],
  ['MIN', { combine: extreme('MIN', -1) }],
  ['MAX', { combine: extreme('MAX', 1) }],
  ['COUNT', { combine: (hits) => hits.length, empty: 0 }],
]);

export function readHitPolicy(table: DmnNode, reader: Reader): HitPolicy {
  const name = text(table, 'hitPolicy') ?? 'UNIQUE';
  const aggregation = text(table, 'aggregation');
  const choose = (choices: Map<string, HitPolicy>, what: string, choice: string): HitPolicy => {
    const found = choices.get(choice);
    if (!found)
      reader.report('invalid', table, `the ${what} '${choice}' is none of ${[...choices.keys()].join(', ')}`);
    return found ?? UNIQUE;
  };
  const policy = choose(POLICIES, 'hit policy', name);
  if (aggregation === undefined) return policy;
  if (name !== 'COLLECT') {
    reader.report(
      'invalid',
      table,
      `the aggregation ${aggregation} needs the hit policy COLLECT, not ${name}`,
    );
  }
  if (children(table, 'output').length > 1) {
    reader.report('invalid', table, `the aggregation ${aggregation} needs a table with one output`);
  }
  return choose(AGGREGATIONS, 'aggregation', aggregation);
}
