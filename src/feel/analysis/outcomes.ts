// Which of several conditions can be true together. It understands `and`, `or`, `not` and comparisons with
// literals. Any other part is a free truth value, so the answer may hold too much but never too little.
import type { Expression } from '../expression.js';
import type { ComparisonOperator, Node } from '../syntax/tree.js';
import { treeOf } from './trees.js';

const TRIALS_MAX = 1024;
const CONDITIONS_MAX = 200;
const TESTS_MAX = 50_000;
const SOURCE_LENGTH_MAX = 1000;
const MIRRORED = { '=': '=', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

type Literal = string | number | boolean | null;
/** `other` differs from every literal. */
type Sample = Literal | { other: true };
type Trial = ReadonlyMap<string, Sample>;
type Test = (trial: Trial) => boolean;

function keyOf(node: Node): string {
  return JSON.stringify(node, (name, value: unknown) => {
    if (name === 'spacedAt') return undefined;
    return typeof value === 'bigint' ? `${value}n` : value;
  });
}

function literalOf(node: Node): Literal | undefined {
  if (node.kind === 'negation') {
    const value = literalOf(node.operand);
    return typeof value === 'number' ? -value : undefined;
  }
  if (node.kind !== 'literal') return undefined;
  const { value } = node;
  return typeof value === 'bigint' || (typeof value === 'object' && value !== null) ? undefined : value;
}

function holds(sample: Sample | undefined, operator: ComparisonOperator, literal: Literal): boolean {
  if (operator === '=' || operator === '!=') return (sample === literal) === (operator === '=');
  if (typeof sample !== 'number' || typeof literal !== 'number') return false;
  if (sample === literal) return operator.endsWith('=');
  return sample < literal === operator.startsWith('<');
}

/** One value from each class that the literals tell apart. */
function samplesOf(literals: ReadonlySet<Literal>): Sample[] {
  const samples = new Set<Sample>(literals);
  const numbers = [...literals].filter((value) => typeof value === 'number').sort((a, b) => a - b);
  for (const [index, value] of numbers.entries())
    samples.add((value + (numbers[index + 1] ?? Infinity)) / 2).add(-Infinity);
  if (literals.has(true) || literals.has(false)) samples.add(true).add(false);
  const isOpen = samples.size === literals.size && !literals.has(true);
  return isOpen || [...literals].some((value) => typeof value === 'string')
    ? [...samples, { other: true }]
    : [...samples];
}

class Translator {
  /** What each unknown is compared with. */
  readonly unknowns = new Map<string, Set<Literal>>();

  translate(node: Node): Test {
    switch (node.kind) {
      case 'literal':
        return () => node.value === true;
      case 'and':
      case 'or': {
        const parts = node.operands.map((operand) => this.translate(operand));
        return (trial) => parts[node.kind === 'and' ? 'every' : 'some']((part) => part(trial));
      }
      case 'call': {
        const [only, ...others] = node.args;
        if (node.callee.kind !== 'name' || node.callee.name !== 'not' || !only || others.length > 0) break;
        const inner = this.translate(only);
        return (trial) => !inner(trial);
      }
      case 'comparison':
        return this.comparison(node.left, node.operator, node.right);
      default:
    }
    return this.against(keyOf(node), '=', true);
  }

  private comparison(left: Node, operator: ComparisonOperator, right: Node): Test {
    const fits = (value: Literal | undefined): value is Literal =>
      typeof value === 'number' || (value !== undefined && (operator === '=' || operator === '!='));
    const [first, second] = [literalOf(left), literalOf(right)];
    if (fits(second)) return this.against(keyOf(left), operator, second);
    if (fits(first)) return this.against(keyOf(right), MIRRORED[operator], first);
    // The unknown is the difference between the two sides.
    const [a, b] = [keyOf(left), keyOf(right)];
    return a < b ? this.against(`${a}-${b}`, operator, 0) : this.against(`${b}-${a}`, MIRRORED[operator], 0);
  }

  private against(key: string, operator: ComparisonOperator, literal: Literal): Test {
    this.unknowns.set(key, (this.unknowns.get(key) ?? new Set<Literal>()).add(literal));
    return (trial) => holds(trial.get(key), operator, literal);
  }
}

/**
 * Each distinct list of results that the conditions can give, where every value has the type that it is
 * compared with. Undefined if there are too many cases to try.
 */
export function outcomesOf(conditions: readonly Expression[]): boolean[][] | undefined {
  if (conditions.length > CONDITIONS_MAX) return undefined;
  if (conditions.some(({ source }) => source.length > SOURCE_LENGTH_MAX || source.includes('random')))
    return undefined;
  const translator = new Translator();
  const tests = conditions.map((condition) => translator.translate(treeOf(condition)));
  const unknowns = [...translator.unknowns].map(([key, literals]) => [key, samplesOf(literals)] as const);
  const count = unknowns.reduce((product, [, samples]) => product * samples.length, 1);
  if (count > TRIALS_MAX || count * tests.length > TESTS_MAX) return undefined;
  const outcomes = new Map<string, boolean[]>();
  const trial = new Map<string, Sample>();
  for (let number = 0; number < count; number++) {
    let rest = number;
    for (const [key, samples] of unknowns) {
      trial.set(key, samples[rest % samples.length] as Sample);
      rest = Math.floor(rest / samples.length);
    }
    const results = tests.map((test) => test(trial));
    outcomes.set(results.join(), results);
  }
  return [...outcomes.values()];
}
