// The sets of flows that a token may take when it leaves an element.
import { constantOf, type Expression, outcomesOf } from '../../feel/index.js';
import type { Element, Flow, Sketch } from '../../model/index.js';

/** Past this many sets, deciding flow by flow gives fewer states. */
const SETS_PER_FLOW_MAX = 2;

export type Split =
  /** Any one of the sets. `isChoice` is false if no condition has a say. */
  | { readonly kind: 'sets'; readonly sets: readonly (readonly Flow[])[]; readonly isChoice: boolean }
  /** All of `always` and any of `optional`. With none of those it takes `otherwise`, if there is such a set. */
  | {
      readonly kind: 'subsets';
      readonly always: readonly Flow[];
      readonly optional: readonly Flow[];
      readonly otherwise: readonly Flow[] | undefined;
    };

function truthOf({ condition }: Flow): boolean | undefined {
  const value = condition && constantOf(condition);
  return typeof value === 'boolean' ? value : undefined;
}

function exclusiveSplit({ outgoing, defaultFlow }: Element): Split {
  const open = outgoing.filter((flow) => flow !== defaultFlow && truthOf(flow) !== false);
  const certain = open.findIndex((flow) => truthOf(flow) === true);
  const flows = certain >= 0 ? open.slice(0, certain + 1) : [...open, ...(defaultFlow ? [defaultFlow] : [])];
  return { kind: 'sets', sets: flows.map((flow) => [flow]), isChoice: true };
}

/** The sets of these flows whose conditions can hold together, where that is known and they are few. */
function compatibleSets(flows: readonly Flow[]): Flow[][] | undefined {
  if (flows.length < 2) return flows.map((flow) => [flow]);
  if (!flows.every(({ condition }) => condition)) return undefined;
  const outcomes = outcomesOf(flows.map(({ condition }) => condition as Expression));
  if (!outcomes) return undefined;
  const isFew = outcomes.length <= flows.length * SETS_PER_FLOW_MAX;
  if (!isFew && outcomes.length === 2 ** flows.length) return undefined;
  const sets = outcomes.map((results) => flows.filter((_, index) => results[index]));
  const left = flows.filter((flow) => !sets.some((set) => set.includes(flow)));
  return [...sets.filter((set) => set.length > 0), ...left.map((flow) => [flow])];
}

export function splitOf(element: Element, { isExecutable, conditional }: Sketch): Split {
  const { outgoing, defaultFlow, behavior, isActivity } = element;
  const { kind } = behavior;
  const isOpen = (flow: Flow): boolean =>
    // A diagram says with labels what an executable process says with conditions.
    conditional.has(flow) || (!isExecutable && (kind === 'inclusive' || kind === 'complex'));
  const hasSay = kind === 'exclusive' ? outgoing.length > 1 : defaultFlow !== undefined;
  if (outgoing.length === 0 || kind === 'parallel' || !(hasSay || outgoing.some(isOpen)))
    return { kind: 'sets', sets: [outgoing], isChoice: false };
  if (kind === 'exclusive') return exclusiveSplit(element);

  const flows = outgoing.filter((flow) => flow !== defaultFlow && truthOf(flow) !== false);
  const always = flows.filter((flow) => !isOpen(flow) || truthOf(flow) === true);
  const optional = flows.filter((flow) => isOpen(flow) && truthOf(flow) !== true);
  // After an activity, a flow without a condition has no say about the default.
  const isDecided = isActivity ? always.some(isOpen) : always.length > 0;
  const fallback = defaultFlow && !isDecided ? [defaultFlow] : [];
  const otherwise = always.length + fallback.length > 0 ? fallback : undefined;
  const sets = compatibleSets(optional);
  if (!sets) return { kind: 'subsets', always, optional, otherwise };
  const all = [...sets, ...(otherwise ? [otherwise] : [])];
  return { kind: 'sets', sets: all.map((set) => [...always, ...set]), isChoice: true };
}
