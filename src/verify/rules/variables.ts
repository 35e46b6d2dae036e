// Variables that are read where nothing in the model declares or sets them.
import type { Element, Process } from '../../model/index.js';
import type { Finding } from '../../protocol/index.js';
import { listOf, warningAt } from '../findings.js';
import { localsOf, type Use } from './uses.js';

const NAMES_LISTED_MAX = 20;
/** Shorter names are too often one letter apart on purpose. */
const TYPO_LENGTH_MIN = 4;
const CANDIDATES_MAX = 500;

export function writesOf({ outputs = [], behavior }: Element): string[] {
  const names = outputs.map(({ target }) => target[0]);
  if (behavior.kind === 'script' || behavior.kind === 'decision') names.push(behavior.resultVariable);
  const output =
    behavior.kind === 'multi-instance'
      ? behavior.loop.output
      : behavior.kind === 'ad-hoc'
        ? behavior.adHoc.output
        : undefined;
  return output ? [...names, output.collection] : names;
}

/** Whether they differ only in case, in one letter, or in the order of two neighbours. */
function isSlipOf(written: string, meant: string): boolean {
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  if (a === b) return written !== meant;
  if (Math.abs(a.length - b.length) > 1 || a.length < TYPO_LENGTH_MIN) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  if (/^\d/.test(x) || /^\d/.test(y)) return false;
  // `item` and `items` are both meant.
  if (x + y === 's') return false;
  const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || isSwap;
}

/**
 * A start or a job's result may bring any variable, so most such reads are fine, and share one warning.
 * A read that looks like a mistake has its own.
 */
export class UnsetVariables {
  private readonly written: Set<string>;
  private readonly locals = new Map<Element, Set<string>>();
  private readonly owners = new Map<string, Element>();
  private readonly readers = new Map<string, Element>();

  /** `setByJobs` are the variables that its jobs are known to set. */
  constructor(
    private readonly process: Process,
    setByJobs: Iterable<string>,
  ) {
    this.written = new Set([...process.elements.flatMap(writesOf), ...setByJobs]);
    for (const element of process.elements) {
      const names = localsOf(element);
      if (names.length > 0) this.locals.set(element, new Set(names));
      for (const name of names)
        if (element.children.length > 0 || element.declarations?.has(name)) this.owners.set(name, element);
    }
  }

  private isVisible(from: Element | undefined, name: string): boolean {
    return (
      from !== undefined && (this.locals.get(from)?.has(name) === true || this.isVisible(from.scope, name))
    );
  }

  isKnown(from: Element, name: string): boolean {
    return this.written.has(name) || this.isVisible(from, name);
  }

  note(element: Element, uses: readonly Use[]): void {
    // The timers and names of a boundary event are worked out by its activity.
    const from = element.type === 'BOUNDARY_EVENT' ? (element.feeders[0] ?? element) : element;
    for (const { expression, given, readsResult } of uses) {
      if (readsResult) continue;
      for (const name of expression.names) {
        if (this.written.has(name) || given?.includes(name) || this.isVisible(from, name)) continue;
        // In a filter, a name may be an entry of the item.
        const filterAt = expression.source.search(/[\w)\]`]\[/);
        if (filterAt >= 0 && expression.source.indexOf(name) > filterAt) continue;
        if (!this.readers.has(name)) this.readers.set(name, element);
      }
    }
  }

  findings(): Finding[] {
    const { declarations } = this.process.root;
    const known = [
      ...new Set([...(declarations?.keys() ?? []), ...this.written, ...this.owners.keys()]),
    ].slice(0, CANDIDATES_MAX);
    const findings: Finding[] = [];
    const inputs: string[] = [];
    for (const [name, element] of this.readers) {
      const owner = this.owners.get(name);
      const meant =
        findings.length + inputs.length < CANDIDATES_MAX
          ? known.find((other) => isSlipOf(name, other))
          : undefined;
      if (!owner && meant === undefined && !declarations) {
        inputs.push(name);
        continue;
      }
      const hint = owner
        ? `. It exists only inside '${owner.id}'`
        : meant === undefined
          ? ''
          : `. Is '${meant}' meant?`;
      findings.push(
        warningAt(
          element,
          'unset-variable',
          `'${name}' is read here, but nothing declares or sets it${hint}`,
        ),
      );
    }
    const first = this.readers.get(inputs[0] ?? '');
    if (!first) return findings;
    const message = `Nothing in the model declares or sets ${listOf(inputs, NAMES_LISTED_MAX)}, so the start, a result or a message must bring ${inputs.length > 1 ? 'them' : 'it'}`;
    return [...findings, warningAt(first, 'unset-variable', message)];
  }
}
