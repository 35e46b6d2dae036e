import { AssertionError } from 'node:assert';
import type { Element, Process } from '../model/index.js';
import { flowOf, type Replay } from '../search/index.js';

export interface ProcessCoverage {
  processId: string;
  /** Elements and flows that were reached, over all of them: from 0 to 1. */
  ratio: number;
  missedElements: string[];
  missedFlows: string[];
}

interface Tally {
  readonly elements: Map<string, boolean>;
  readonly flows: Map<string, boolean>;
}

const isDrawn = ({ scope, type }: Element): boolean =>
  scope !== undefined && type !== 'AD_HOC_SUB_PROCESS_INNER_INSTANCE';
const missed = (reached: Map<string, boolean>): string[] =>
  [...reached].flatMap(([id, was]) => (was ? [] : id));

/** Kept out of the class, whose members are public for good. */
const TALLIES = new WeakMap<Coverage, Map<string, Tally>>();

/** Which elements and flows the instances of one or more test engines have reached. */
export class Coverage {
  report(): ProcessCoverage[] {
    return Array.from(TALLIES.get(this) ?? [], ([processId, { elements, flows }]) => {
      const [missedElements, missedFlows] = [missed(elements), missed(flows)];
      const ratio = 1 - (missedElements.length + missedFlows.length) / (elements.size + flows.size);
      return { processId, ratio, missedElements, missedFlows };
    });
  }

  /** Throws, naming what was missed, unless every process reaches this ratio. */
  expect(ratio = 1): void {
    const report = this.report();
    if (report.length === 0)
      throw new AssertionError({ message: 'No coverage has been recorded: close the test engines first' });
    const lines = report
      .filter((process) => process.ratio < ratio)
      .map(
        (process) =>
          `'${process.processId}' is ${Math.floor(process.ratio * 100)}% covered, and misses ${[...process.missedElements, ...process.missedFlows].join(', ')}`,
      );
    if (lines.length > 0) throw new AssertionError({ message: lines.join('\n') });
  }
}

export function addProcess(coverage: Coverage, { id, elements, flows }: Process): Tally {
  const tallies = TALLIES.get(coverage) ?? new Map<string, Tally>();
  const tally = tallies.get(id) ?? {
    elements: new Map<string, boolean>(),
    flows: new Map<string, boolean>(),
  };
  TALLIES.set(coverage, tallies.set(id, tally));
  for (const element of elements.filter(isDrawn))
    tally.elements.set(element.id, tally.elements.get(element.id) ?? false);
  for (const flow of flows) tally.flows.set(flow.id, tally.flows.get(flow.id) ?? false);
  return tally;
}

export function addReplay(coverage: Coverage, { lives, steps }: Replay): void {
  const tallies = new Map<Process, Tally>();
  for (const { token } of lives.values()) {
    const { process } = token.definition;
    const tally = tallies.get(process) ?? addProcess(coverage, process);
    tallies.set(process, tally);
    const { element } = token;
    if (isDrawn(element)) tally.elements.set(element.id, true);
    if (!element.isForCompensation) continue;
    // A compensation boundary event gets no token, and counts as reached when its handler is.
    for (const boundary of process.elements)
      if (boundary.target === element && boundary.trigger) tally.elements.set(boundary.id, true);
  }
  for (const step of steps) {
    const flow = flowOf(step);
    const process = flow && [...tallies.keys()].find(({ flows }) => flows[flow.index] === flow);
    if (process) tallies.get(process)?.flows.set(flow.id, true);
  }
}
