// Breakpoints, watches and mocks. They stay as they are when the session steps back.
import type { Job, Token } from '../engine/index.js';
import type { Expression } from '../feel/index.js';
import type { Definition } from '../model/index.js';
import {
  type Breakpoint,
  type DebugSettings,
  type DebugStop,
  encode,
  type JobMock,
  TidemillError,
} from '../protocol/index.js';
import { compile, evaluate } from './expressions.js';
import type { DebugLimits } from './limits.js';

interface Known {
  readonly definitions: ReadonlySet<Definition>;
  readonly isOpen: boolean;
}

function checkElement({ elementId, processId }: Breakpoint, { definitions, isOpen }: Known): void {
  const processes = [...definitions].map(({ process }) => process);
  const named = processes.filter(({ id }) => id === (processId ?? id));
  if (isOpen || named.some(({ elements }) => elements.some(({ id }) => id === elementId))) return;
  const where =
    processId === undefined ? processes.map(({ id }) => `'${id}'`).join(' or ') : `'${processId}'`;
  throw new TidemillError('NOT_FOUND', `There is no element '${elementId}' in ${where}`);
}

export class Settings {
  breakpoints: readonly Breakpoint[] = [];
  watches: readonly Expression[] = [];
  mocks: ReadonlyMap<string, JobMock> = new Map();
  private conditions: readonly (Expression | undefined)[] = [];

  constructor(private readonly limits: DebugLimits) {}

  /** Checks everything before it changes anything. */
  change({ breakpoints, watches, mocks }: DebugSettings, known: Known): void {
    for (const breakpoint of breakpoints ?? []) checkElement(breakpoint, known);
    const conditions = breakpoints?.map(({ condition }) =>
      condition === undefined ? undefined : compile(condition),
    );
    const compiled = watches?.map(compile);
    const { mockBytesMax } = this.limits;
    if (mocks && Buffer.byteLength(encode(mocks)) > mockBytesMax)
      throw new TidemillError('PAYLOAD_TOO_LARGE', `The mocks are larger than ${mockBytesMax} bytes`);
    this.breakpoints = breakpoints ?? this.breakpoints;
    this.conditions = conditions ?? this.conditions;
    this.watches = compiled ?? this.watches;
    if (mocks) this.mocks = new Map(mocks.map((mock) => [mock.jobType, mock]));
  }

  mockOf({ type }: Job): JobMock | undefined {
    return this.mocks.get(type) ?? this.mocks.get('*');
  }

  /** A condition that fails stops the run too: passing over it would hide the mistake. */
  stopAt(token: Token, now: number): DebugStop | undefined {
    const { element, definition } = token;
    for (const [index, { elementId, processId }] of this.breakpoints.entries()) {
      if (elementId !== element.id || (processId ?? definition.process.id) !== definition.process.id)
        continue;
      const condition = this.conditions[index];
      const outcome = condition && evaluate(condition, token, now);
      if (outcome?.failed)
        return { reason: 'breakpoint', message: `Its condition failed: ${outcome.problem ?? ''}` };
      if (!outcome || outcome.value === true) return { reason: 'breakpoint', message: null };
    }
    return undefined;
  }
}
