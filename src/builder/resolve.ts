// Settles ids and jumps, and finds the mistakes that show only once the whole process is known.
import { LIMITS, TidemillError } from '../protocol/index.js';
import type { Flow, Named, Node, Problem } from './draft.js';

/** A flow whose target has been found. */
export interface Edge extends Flow {
  readonly target: Node;
}

export interface Graph {
  /** By scope. */
  readonly edges: ReadonlyMap<Node, readonly Edge[]>;
  /** Takes an id that nothing else in the file has. */
  readonly freshId: (suggestion: string) => string;
}

type Report = (at: Problem['at'], message: string) => void;

const PROBLEMS_SHOWN_MAX = 20;
// XML allows more, but the parser of the engine and of the modellers drops such an element.
const ID = /^[A-Za-z_][\w.-]*$/;

function settleIds(process: Node, report: Report): Graph['freshId'] {
  const { nodes, roots, forms } = process.draft;
  const all: Named[] = [...nodes, ...nodes.flatMap(({ flows }) => flows)];
  for (const { name } of roots.values()) all.push(name);
  const taken = new Set<unknown>(forms.map(({ attributes }) => attributes.id));
  for (const item of all.filter(({ suggest }) => !suggest)) {
    const id: unknown = item.id;
    if (typeof id !== 'string' || !ID.test(id) || id.length > LIMITS.nameLengthMax) {
      const rule = `at most ${LIMITS.nameLengthMax} ASCII letters, digits, '_', '-' and '.'`;
      report(item, `an id starts with a letter or '_', and has ${rule}`);
    } else if (id in Object.prototype) report(item, 'BPMN parsers for JavaScript cannot read this id');
    else if (taken.has(id)) report(item, 'the id is used twice');
    taken.add(id);
  }
  const counts = new Map<string, number>();
  const freshId = (suggestion: string): string => {
    const base = suggestion.slice(0, LIMITS.nameLengthMax - 16);
    let count = counts.get(base) ?? 1;
    let id = base;
    while (taken.has(id)) id = `${base}_${++count}`;
    counts.set(base, count);
    taken.add(id);
    return id;
  };
  for (const item of all) if (item.suggest) item.id = freshId(item.suggest());
  return freshId;
}

function takesNoFlow({ type, kind, attributes, link }: Node): boolean {
  if (type === 'intermediateCatchEvent') return link !== undefined;
  return (
    type === 'startEvent' ||
    type === 'boundaryEvent' ||
    kind === 'eventSubProcess' ||
    !!attributes.isForCompensation
  );
}

function edgesOf(scope: Node, byId: ReadonlyMap<string, Node>, report: Report): Edge[] {
  const flows = scope.flows.toSorted((a, b) => a.rank - b.rank);
  return flows.flatMap((flow): Edge[] => {
    if (typeof flow.target !== 'string') return [{ ...flow, target: flow.target }];
    const target = byId.get(flow.target);
    const goto = `goto('${flow.target}')`;
    if (!target) report(flow.source, `${goto} names no element`);
    else if (target.scope !== scope) report(flow.source, `${goto} cannot enter or leave a sub-process`);
    else if (takesNoFlow(target)) report(flow.source, `${goto} names an element that no flow may lead to`);
    else return [{ ...flow, target }];
    return [];
  });
}

function checkScope(scope: Node, edges: readonly Edge[], report: Report): void {
  const { nodes } = scope;
  if (scope.kind === 'adHoc') {
    if (nodes.every((node) => node.isEvent || node.isGateway || node.kind === 'eventSubProcess'))
      report(scope, 'it needs an activity');
  } else if (!nodes.some(({ type }) => type === 'startEvent')) report(scope, 'it needs a start event');
  const entered = new Set(edges.map(({ target }) => target));
  for (const node of nodes) {
    if (scope.kind !== 'adHoc' && !entered.has(node) && !takesNoFlow(node))
      report(node, 'nothing leads to it');
    if (node.link === undefined || takesNoFlow(node)) continue;
    const count = nodes.filter((other) => other.link === node.link && takesNoFlow(other)).length;
    if (count !== 1) report(node, `its scope needs one linkCatch() for '${node.link}', but has ${count}`);
  }
}

function checkCompensation(event: Node, target: Node | undefined, report: Report): void {
  const { scope } = event;
  const inReach =
    target?.scope === scope || (scope?.kind === 'eventSubProcess' && target?.scope === scope.scope);
  if (!target || !inReach || target.isEvent || target.isGateway || target.kind === 'eventSubProcess')
    report(event, `it compensates '${event.compensates ?? ''}', which is not an activity of its scope`);
}

function failure(process: Node, problems: readonly Problem[]): TidemillError {
  const all = [...new Set(problems.map(({ at, message }) => `element '${at.id}': ${message}`))];
  const lines = all.slice(0, PROBLEMS_SHOWN_MAX);
  if (all.length > lines.length) lines.push(`and ${all.length - lines.length} more problems`);
  return new TidemillError('INVALID_ARGUMENT', lines.map((line) => `${process.id}.bpmn: ${line}`).join('\n'));
}

/** Throws with every problem, in the form that deploying uses. */
export function resolve(process: Node): Graph {
  const { nodes, looseEnds } = process.draft;
  const problems = [...process.draft.problems];
  const report: Report = (at, message) => problems.push({ at, message });
  const freshId = settleIds(process, report);
  // A made-up id changes when elements are added, so nothing may refer to one.
  const byId = new Map(nodes.filter(({ suggest }) => !suggest).map((node) => [node.id, node]));
  const edges = new Map<Node, Edge[]>();
  for (const node of nodes) {
    if (node.compensates !== undefined) checkCompensation(node, byId.get(node.compensates), report);
    if (!node.kind) continue;
    const own = edgesOf(node, byId, report);
    checkScope(node, own, report);
    edges.set(node, own);
  }
  for (const { source } of looseEnds) report(source, 'the path after it needs end(), goto() or linkThrow()');
  if (problems.length > 0) throw failure(process, problems);
  return { edges, freshId };
}
