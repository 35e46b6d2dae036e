import type { Element, Process } from '../model/index.js';
import type { CheckReport, Finding, Resource, Verdict } from '../protocol/index.js';

/** Where a running instance stands: a tree of its tokens, with the process at the root. */
export interface Position {
  readonly element: Element;
  /** Tokens that wait at a join in this scope, by the index of their flow. A complex gateway that has fired has `~index`. */
  readonly joins: ReadonlyMap<number, number> | undefined;
  /** An interrupting event sub-process has taken over. */
  readonly interrupted: boolean;
  /** Called processes are left out. */
  readonly children: readonly Position[];
}

export function checkResources(_resources: readonly Resource[]): Promise<CheckReport[]> {
  return Promise.reject(new Error('unwritten'));
}

export function checkFrom(
  _process: Process,
  _position: Position,
): Promise<{ verdict: Verdict; problems: Finding[] }> {
  return Promise.reject(new Error('unwritten'));
}
