// `for`, `some` and `every`.
import type { Context } from '../context.js';
import { addNumbers, compareNumbers, isNumeric } from '../numbers.js';
import { wrongType } from '../reasons.js';
import type { Iteration, NodeOf } from '../syntax/tree.js';
import { asTemporal } from '../temporal/host.js';
import { FeelDate } from '../temporal/values.js';
import { FeelRange, type FeelValue } from '../values.js';
import { spend } from '../work.js';
import type { Code, Compiler, Scope } from './compiler.js';

/** `failed` means that there was nothing to loop over, which makes the whole loop null. */
type Outcome = 'continue' | 'stop' | 'failed';

/** One turn of the body, or all the turns of a loop. Only `for` adds to `results`. */
type Turn = (context: Context, scope: Scope | null, results: FeelValue[]) => Outcome;

/** Counts up or down by one, or by a day, without making the list. */
function count(range: FeelRange, visit: (value: FeelValue) => Outcome): Outcome {
  const firstDate = asTemporal(range.start);
  const lastDate = asTemporal(range.end);
  const isDates = firstDate instanceof FeelDate && lastDate instanceof FeelDate;
  const first = isDates ? firstDate.epochDay : range.start;
  const last = isDates ? lastDate.epochDay : range.end;
  if (!isNumeric(first) || !isNumeric(last)) {
    wrongType('a loop cannot count from % to %', range.start, range.end);
    return 'failed';
  }
  const step = compareNumbers(first, last) <= 0 ? 1 : -1;
  for (let at = range.startIncluded ? first : addNumbers(first, step); ; at = addNumbers(at, step)) {
    const order = compareNumbers(at, last) * step;
    if (order > 0 || (order === 0 && !range.endIncluded)) return 'continue';
    const outcome = visit(isDates ? new FeelDate(Number(at)) : at);
    if (outcome !== 'continue') return outcome;
  }
}

function walk(domain: FeelValue, visit: (value: FeelValue) => Outcome): Outcome {
  if (domain instanceof FeelRange) return count(domain, visit);
  if (!Array.isArray(domain)) {
    wrongType('a loop needs a list, not %', domain);
    return 'failed';
  }
  for (const item of domain) {
    const outcome = visit(item);
    if (outcome !== 'continue') return outcome;
  }
  return 'continue';
}

function compileDomain(iteration: Iteration, compiler: Compiler): Code {
  const source = compiler.compile(iteration.source);
  if (!iteration.end) return source;
  const end = compiler.compile(iteration.end);
  return (context, scope) => new FeelRange(source(context, scope), end(context, scope), true, true);
}

function compileIterations(
  iterations: readonly Iteration[],
  compiler: Compiler,
  compileBody: () => Turn,
): Turn {
  const [iteration, ...inner] = iterations;
  if (!iteration) return compileBody();
  const domain = compileDomain(iteration, compiler);
  const [turn, steps] = compiler.within({ kind: 'value', name: iteration.name }, () =>
    compiler.priced(() => compileIterations(inner, compiler, compileBody)),
  );
  return (context, scope, results) =>
    walk(domain(context, scope), (value) => {
      spend(steps);
      return turn(context, { value, outer: scope }, results);
    });
}

export function compileFor(node: NodeOf<'for'>, compiler: Compiler): Code {
  const hasPartial =
    compiler.source.includes('partial') && !node.iterations.some(({ name }) => name === 'partial');
  const loop = compileIterations(node.iterations, compiler, () => {
    const body = hasPartial
      ? compiler.within({ kind: 'partial' }, () => compiler.compile(node.body))
      : compiler.compile(node.body);
    return (context, scope, results) => {
      results.push(body(context, hasPartial ? { value: [results, results.length], outer: scope } : scope));
      return 'continue';
    };
  });
  // A list that has been pushed to reserves room for 17 items.
  compiler.addSteps(3);
  return (context, scope) => {
    const results: FeelValue[] = [];
    return loop(context, scope, results) === 'failed' ? null : results;
  };
}

export function compileQuantified(node: NodeOf<'quantified'>, compiler: Compiler): Code {
  const { every } = node;
  const loop = compileIterations(node.iterations, compiler, () => {
    const body = compiler.compile(node.body);
    return (context, scope) => ((body(context, scope) === true) === every ? 'continue' : 'stop');
  });
  return (context, scope) => {
    const outcome = loop(context, scope, []);
    return outcome === 'failed' ? null : (outcome === 'continue') === every;
  };
}
