// Orders hits by the lists of output values, for PRIORITY and OUTPUT ORDER.
import type { Hit } from './hit-policies.js';
import type { Reader } from './reader.js';
import { DecisionFailure, type Scope } from './scope.js';
import { child, type DmnNode, text } from './xml.js';

const TOKEN = /"(?:[^"\\]|\\[^])*"|`[^`]*`|\/\/.*|\/\*[^]*?\*\/|\.\.|[,()[\]{}]/g;

/** Cuts a valid list of tests at its own commas. */
function splitTests(source: string): string[] {
  const parts: string[] = [];
  /** For each open bracket, whether it has had a `..`. An interval may open with `]` and close with `[`. */
  const open: boolean[] = [];
  let start = 0;
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === '..' && open.length > 0) open[open.length - 1] = true;
    else if (token === '(' || token === '{') open.push(false);
    else if (token === ')' || token === '}') open.pop();
    else if (token === '[' || token === ']') {
      if (token === '[' ? open.at(-1) === true : open.length > 0) open.pop();
      else open.push(false);
    } else if (token === ',' && open.length === 0) {
      parts.push(source.slice(start, index));
      start = index + 1;
    }
  }
  return [...parts, source.slice(start)];
}

export function compileRanking(
  table: DmnNode,
  outputs: readonly { node: DmnNode; place: string }[],
  reader: Reader,
): (hits: Hit[], scope: Scope) => Hit[] {
  const columns = outputs.flatMap(({ node, place }, column) => {
    const values = child(node, 'outputValues');
    const source = text(values, 'text');
    if (!values || source === undefined) return [];
    const what = `the output values of ${place}`;
    // The whole list first, so that a mistake is reported once and in its context.
    const parts = reader.tests(values, what) ? splitTests(source) : [];
    return [{ column, place, tests: parts.map((part) => reader.tests({ ...values, text: part }, what)) }];
  });
  if (columns.length === 0) {
    const policy = text(table, 'hitPolicy') ?? '';
    reader.report('invalid', table, `the hit policy ${policy} needs an output with a list of output values`);
  }

  const ranksOf = ({ rule, values }: Hit, scope: Scope): number[] =>
    columns.map(({ column, place, tests }) => {
      const value = values[column] ?? null;
      const rank = tests.findIndex((test) => test?.(value, scope) ?? true);
      if (rank >= 0) return rank;
      if (value === null || tests.length === 0) return tests.length;
      throw new DecisionFailure(`${place} of ${rule.label} is not among its output values`);
    });
  return (hits, scope) =>
    hits
      .map((hit) => ({ hit, ranks: ranksOf(hit, scope) }))
      .sort((a, b) => {
        const at = a.ranks.findIndex((rank, column) => rank !== b.ranks[column]);
        return at < 0 ? 0 : (a.ranks[at] ?? 0) - (b.ranks[at] ?? 0);
      })
      .map(({ hit }) => hit);
}
