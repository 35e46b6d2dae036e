// The user in the place of workers, people, other processes and the clock. Each is one of the engine's own commands.
import {
  activateAdHoc,
  commandUserTask,
  completeJob,
  deliverLetter,
  failJob,
  Incident,
  Job,
  passTime,
  type Refusal,
  resolveIncident,
  type Run,
  setVariables,
  signalsAwaitedBy,
  skipElement,
  Subscription,
  throwJobError,
  type Token,
  triggerEvent,
  UserTask,
} from '../engine/index.js';
import { type Element, parseSchedule } from '../model/index.js';
import {
  type DebugInput,
  type JobMock,
  messageOf,
  TidemillError,
  type Variables,
} from '../protocol/index.js';
import { isStopped, type Sandbox } from './sandbox.js';
import { choose, itemsOf, listed, tokensOf } from './targets.js';

/** Later dates have no ISO 8601 form of four digits. */
const TIME_MAX = Date.UTC(9999, 11, 31);

type Input<Kind> = Extract<DebugInput, { kind: Kind }>;

function notAwaited(what: string, awaited: readonly string[]): TidemillError {
  const others = awaited.length > 0 ? `, only for ${listed(awaited)}` : '';
  return new TidemillError('NOT_FOUND', `Nothing waits for the ${what}${others}`);
}

/** As in production, each process takes a message once, at its oldest subscription. */
function sendMessage(run: Run, { name, correlationKey, variables = {} }: Input<'sendMessage'>): Refusal {
  const { instance } = run;
  const open = itemsOf(instance, Subscription).filter((other) => other.correlationKey !== undefined);
  const named = open.filter((other) => other.name === name);
  if (named.length === 0)
    return notAwaited(
      `message '${name}'`,
      open.flatMap((other) => other.name ?? []),
    );
  const keys = named.flatMap((other) => other.correlationKey ?? []);
  if (correlationKey === undefined && new Set(keys).size > 1)
    return new TidemillError('INVALID_ARGUMENT', `Give the correlation key: one of ${listed(keys)}`);
  const key = correlationKey ?? keys[0] ?? '';
  if (!keys.includes(key)) return notAwaited(`message '${name}' with the correlation key '${key}'`, keys);
  const served = new Set<string>();
  for (const { id, token, correlationKey: awaited } of named) {
    const { tenant, process } = token.definition;
    if (awaited !== key || served.has(process.id)) continue;
    served.add(process.id);
    // Nothing stores the message, so it has no key.
    const message = { key: '', name, correlationKey: key, variables };
    deliverLetter(run, {
      kind: 'correlate',
      tenant,
      key: instance.keyOf(id),
      processId: process.id,
      message,
    });
  }
  return undefined;
}

export function sendSignal(run: Run, name: string, variables: Variables): Refusal {
  const { key, root } = run.instance;
  return deliverLetter(run, { kind: 'signal', tenant: root.definition.tenant, key, name, variables });
}

export function catchOf({ element }: Token, eventId: string): Element | undefined {
  return element.catches?.find(({ id }) => id === eventId);
}

function give(run: Run, input: Exclude<DebugInput, { kind: 'advanceClock' }>, focus: Token): Refusal {
  const { instance } = run;
  const at = 'at' in input ? input.at : undefined;
  const variables = ('variables' in input ? input.variables : undefined) ?? {};
  const job = (): Job => choose(instance, itemsOf(instance, Job), 'job', at);
  const token = (): Token => (at === undefined ? focus : choose(instance, tokensOf(instance), 'token', at));
  switch (input.kind) {
    case 'setVariables':
      return setVariables(run, token(), variables, input.local ?? false);
    case 'skip':
      return skipElement(run, token(), variables);
    case 'completeJob':
      return completeJob(run, job(), variables, input.decision);
    case 'failJob': {
      const failed = job();
      const { retries = failed.retries - 1, backoffMs = 0, message = '' } = input;
      return failJob(run, failed, { retries, backoffMs, message, variables });
    }
    case 'throwError':
      return throwJobError(run, job(), { code: input.code, message: input.message ?? '', variables });
    case 'completeUserTask': {
      const task = choose(instance, itemsOf(instance, UserTask), 'user task', at);
      return commandUserTask(run, task, { kind: 'complete', variables });
    }
    case 'resolveIncident': {
      const incident = choose(instance, itemsOf(instance, Incident), 'incident', at);
      setVariables(run, incident.token, variables, false);
      // The variables may have fired a condition that ended its token.
      return instance.items.has(incident.id) ? resolveIncident(run, incident) : undefined;
    }
    case 'sendMessage':
      return sendMessage(run, input);
    case 'sendSignal': {
      const awaited = signalsAwaitedBy(instance).flatMap(({ name }) => name ?? []);
      if (!awaited.includes(input.name)) return notAwaited(`signal '${input.name}'`, awaited);
      return sendSignal(run, input.name, variables);
    }
    case 'fireEvent': {
      const owners = tokensOf(instance).filter((owner) => catchOf(owner, input.eventId) && !isStopped(owner));
      const owner = choose(instance, owners, `token that can catch '${input.eventId}'`, at);
      return triggerEvent(run, owner, catchOf(owner, input.eventId) as Element, variables);
    }
    case 'activate': {
      const scopes = tokensOf(instance).filter(({ element }) => element.behavior.kind === 'ad-hoc');
      return activateAdHoc(run, choose(instance, scopes, 'ad-hoc sub-process', at), input.elements, false);
    }
  }
}

export function giveInput(
  sandbox: Sandbox,
  input: Exclude<DebugInput, { kind: 'advanceClock' }>,
  focus: Token,
): void {
  sandbox.command((run) => give(run, input, focus));
}

/** A result that the engine refuses becomes an incident, since nobody is there to be told. */
export function answerJob(
  sandbox: Sandbox,
  { id }: Job,
  { variables = {}, errorCode, failure }: JobMock,
): void {
  const jobIn = ({ instance }: Run): Job => instance.items.get(id) as Job;
  const fail = (run: Run, retries: number, message: string): Refusal =>
    failJob(run, jobIn(run), { retries, backoffMs: 0, message });
  try {
    sandbox.atomically(() =>
      sandbox.command((run) => {
        if (failure !== undefined) return fail(run, jobIn(run).retries - 1, failure);
        if (errorCode === undefined) return completeJob(run, jobIn(run), variables);
        return throwJobError(run, jobIn(run), { code: errorCode, message: '', variables });
      }),
    );
  } catch (error) {
    if (!(error instanceof TidemillError)) throw error;
    sandbox.command((run) => fail(run, 0, `The mock's result was refused: ${error.message}`));
  }
}

export function timeAfter(sandbox: Sandbox, by: number | string | undefined): number {
  let time: number | undefined;
  try {
    if (typeof by === 'string') time = parseSchedule('duration', by).first(sandbox.now);
    else time = by === undefined ? sandbox.dueBy(Infinity) : sandbox.now + by;
  } catch (error) {
    throw new TidemillError('INVALID_ARGUMENT', `'${String(by)}' ${messageOf(error)}`);
  }
  if (time === undefined) throw new TidemillError('INVALID_STATE', 'No timer is set: say how far to advance');
  if (time > TIME_MAX) throw new TidemillError('INVALID_ARGUMENT', 'The clock cannot pass the year 9999');
  return time;
}

/** To the first timer on the way, so that each fires at its own time. */
export function advanceToward(sandbox: Sandbox, time: number): void {
  sandbox.command(passTime, sandbox.dueBy(time) ?? time);
}
