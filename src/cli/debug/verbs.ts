// What can be typed at the prompt. Reading a line changes nothing, so a mistake in it loses nothing.
import type { DebugCommand, DebugView, JobMock } from '../../protocol/index.js';
import { UsageError } from '../failure.js';
import { durationBetween } from '../flag-values.js';
import type { Line } from './line.js';

export type Request =
  | DebugCommand
  | { kind: 'view' }
  | { kind: 'variables' }
  | { kind: 'settings' }
  | { kind: 'history' }
  | { kind: 'help' }
  | { kind: 'quit' }
  | { kind: 'print'; expression: string };

export interface Verb {
  /** The first is the one that the help shows. */
  readonly names: readonly string[];
  readonly usage: string;
  readonly summary: string;
  read(line: Line, view: DebugView): Request;
}

function verb(names: string, usage: string, summary: string, read: Verb['read']): Verb {
  return { names: names.split(' '), usage, summary, read };
}

/** Without a name, nothing is kept. */
function without<T>(list: readonly T[], name: string | undefined, nameOf: (item: T) => string): T[] {
  const kept = list.filter((item) => name !== undefined && nameOf(item) !== name);
  if (name !== undefined && kept.length === list.length) throw new UsageError(`'${name}' is not set`);
  return kept;
}

function readBreak(line: Line, { breakpoints }: DebugView): Request {
  const elementId = line.needed('The element');
  const word = line.word();
  if (word !== undefined && word !== 'if') throw new UsageError(`Expected 'if', not '${word}'`);
  const condition = word && line.needed('The condition', line.rest());
  const others = breakpoints.filter((other) => other.elementId !== elementId);
  return { kind: 'configure', breakpoints: [...others, { elementId, condition }] };
}

function readMock(line: Line, { mocks }: DebugView): Request {
  const mock: JobMock = { jobType: line.needed('The job type') };
  const word = line.word();
  if (word === 'fail') mock.failure = line.rest();
  else if (word === 'throw') mock.errorCode = line.needed('The code');
  else if (word !== undefined) throw new UsageError(`Expected JSON, 'fail' or 'throw', not '${word}'`);
  mock.variables = line.variables();
  return { kind: 'configure', mocks: [...mocks.filter(({ jobType }) => jobType !== mock.jobType), mock] };
}

function readDuration(text: string | undefined): number | string | undefined {
  if (text === undefined || /^P/i.test(text)) return text;
  try {
    return durationBetween('0ms', '36500d')(text);
  } catch {
    throw new UsageError(`'${text}' is not a duration such as 30s, 2h or P1D`);
  }
}

const at =
  (kind: 'skip' | 'setVariables' | 'completeJob' | 'completeUserTask' | 'resolveIncident'): Verb['read'] =>
  (line) => ({ kind, at: line.word(), variables: line.variables() });

export const VERBS: readonly Verb[] = [
  verb('step s', '[AT]', 'take one token to its next element', (line) => ({ kind: 'step', at: line.word() })),
  verb('back', '[N]', 'step back', (line) => ({ kind: 'back', count: line.count() })),
  verb('run continue c', '', 'go on to a breakpoint or a wait; Ctrl-C pauses', () => ({ kind: 'run' })),
  verb('pause', '', 'stop at the next element from now on', () => ({ kind: 'pause' })),
  verb('replay', '[N]', "take N of the finding's steps, or all", (line) => ({
    kind: 'replay',
    count: line.count(),
  })),
  verb('skip', '[AT] [JSON]', 'go on as if the element had completed', at('skip')),
  verb('break b', 'ID [if FEEL]', 'stop before an element', readBreak),
  verb('unbreak', '[ID]', 'remove a breakpoint, or all', (line, { breakpoints }) => ({
    kind: 'configure',
    breakpoints: without(breakpoints, line.word(), ({ elementId }) => elementId),
  })),
  verb('print p', 'FEEL', 'evaluate once', (line) => ({
    kind: 'print',
    expression: line.needed('The expression', line.rest()),
  })),
  verb('watch', 'FEEL', 'evaluate at every stop', (line, { watches }) => ({
    kind: 'configure',
    watches: [...watches.map(({ expression }) => expression), line.needed('The expression', line.rest())],
  })),
  verb('unwatch', '[FEEL]', 'remove a watch, or all', (line, { watches }) => ({
    kind: 'configure',
    watches: without(
      watches.map(({ expression }) => expression),
      line.rest() || undefined,
      String,
    ),
  })),
  verb('set', '[AT] JSON', 'edit variables', at('setVariables')),
  verb('complete', '[AT] [JSON]', 'complete a job', at('completeJob')),
  verb('fail', '[AT [MESSAGE]]', 'fail a job, at the cost of a retry', (line) => ({
    kind: 'failJob',
    at: line.word(),
    message: line.rest(),
  })),
  verb('throw', 'CODE [AT] [JSON]', 'make a job throw a BPMN error', (line) => ({
    kind: 'throwError',
    code: line.needed('The code'),
    at: line.word(),
    variables: line.variables(),
  })),
  verb(
    'mock',
    'TYPE [JSON | throw CODE | fail TEXT]',
    'answer every job of a type, or of any with *',
    readMock,
  ),
  verb('unmock', '[TYPE]', 'remove a mock, or all', (line, { mocks }) => ({
    kind: 'configure',
    mocks: without(mocks, line.word(), ({ jobType }) => jobType),
  })),
  verb('submit', '[AT] [JSON]', 'complete a user task', at('completeUserTask')),
  verb('message', 'NAME [KEY] [JSON]', 'send a message', (line) => ({
    kind: 'sendMessage',
    name: line.needed('The name'),
    correlationKey: line.word(),
    variables: line.variables(),
  })),
  verb('signal', 'NAME [JSON]', 'send a signal', (line) => ({
    kind: 'sendSignal',
    name: line.needed('The name'),
    variables: line.variables(),
  })),
  verb('fire', 'ID [AT] [JSON]', 'make a catch event happen', (line) => ({
    kind: 'fireEvent',
    eventId: line.needed('The event'),
    at: line.word(),
    variables: line.variables(),
  })),
  verb('activate', 'ID [AT] [JSON]', 'start an element of an ad-hoc sub-process', (line) => {
    const [elementId, scope] = [line.needed('The element'), line.word()];
    return { kind: 'activate', at: scope, elements: [{ elementId, variables: line.variables() }] };
  }),
  verb('clock', '[DURATION]', 'advance the clock, by default to the next timer', (line) => ({
    kind: 'advanceClock',
    by: readDuration(line.word()),
  })),
  verb('resolve', '[AT] [JSON]', 'set variables and resolve an incident', at('resolveIncident')),
  verb('view', '', 'show the tokens again', () => ({ kind: 'view' })),
  verb('vars', '', 'show the variables by scope', () => ({ kind: 'variables' })),
  verb('info', '', 'show the breakpoints and mocks', () => ({ kind: 'settings' })),
  verb('history', '', 'show all that has happened', () => ({ kind: 'history' })),
  verb('help ?', '', 'show this', () => ({ kind: 'help' })),
  verb('quit exit q', '', 'end the session', () => ({ kind: 'quit' })),
];

export function readRequest(line: Line, view: DebugView): Request {
  const name = line.word() ?? '';
  const found = VERBS.find(({ names }) => names.includes(name));
  if (!found) throw new UsageError(`There is no command '${name}': try help`);
  try {
    const request = found.read(line, view);
    line.end();
    return request;
  } catch (error) {
    throw error instanceof UsageError
      ? new UsageError(`${error.message}. Usage: ${name} ${found.usage}`.trim())
      : error;
  }
}
