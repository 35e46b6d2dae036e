// User tasks. Each change to one is a transition, which its listeners may correct or deny.
import {
  parseMoment,
  type Setting,
  type TaskTransitionKind,
  type UserTaskSettings,
} from '../../model/index.js';
import { isName, type TaskProperties, type Value, type Variables } from '../../protocol/index.js';
import { fromText, toCount, TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import { describeUnbound } from '../resources.js';
import type { Run } from '../run.js';
import type { Alert, Token, UserTask } from '../state.js';
import { finishTerminating } from '../tokens.js';
import { receive } from '../variables.js';
import { callListener } from './jobs.js';
import { readRouting, routingContext } from './task-routing.js';

const PRIORITY_DEFAULT = 50;
/** Later years would need more digits, and no longer sort as text. */
const DATE_MAX = Date.UTC(9999, 11, 31);

/** An expression that gives null or '' leaves the task unassigned. */
function readAssignee(context: TokenContext, setting: Setting<string> | undefined): string | null {
  if (!setting) return null;
  return context.setting<string | null>(setting, 'the assignee', 'a name', (value) => {
    if (value === null || value === '') return null;
    return isName(value) ? value : typeof value === 'number' ? String(value) : undefined;
  });
}

function readProperties(context: TokenContext, settings: UserTaskSettings): TaskProperties {
  /** An expression that gives null or '' leaves the property unset. */
  const read = <T>(
    setting: Setting<T> | undefined,
    what: string,
    expected: string,
    convert: (value: Value) => T | undefined,
  ): T | null =>
    setting
      ? context.setting<T | null>(setting, what, expected, (value) =>
          value === null || value === '' ? null : convert(value),
        )
      : null;
  const names = (setting: Setting<string[]> | undefined, what: string): string[] =>
    read(setting, what, 'a list of names', (value) =>
      Array.isArray(value) && value.every(isName) ? value : undefined,
    ) ?? [];
  const date = (setting: Setting<number> | undefined, what: string): string | null => {
    const time = read(setting, what, 'a date and time with an offset or zone', fromText(parseMoment));
    return time === null ? null : new Date(Math.min(time, DATE_MAX)).toISOString();
  };
  const toPriority = (value: Value): number | undefined =>
    (toCount(value) ?? Infinity) <= 100 ? toCount(value) : undefined;
  return {
    assignee: readAssignee(context, settings.assignee),
    candidateGroups: names(settings.candidateGroups, 'the candidate groups'),
    candidateUsers: names(settings.candidateUsers, 'the candidate users'),
    dueDate: date(settings.dueDate, 'the due date'),
    followUpDate: date(settings.followUpDate, 'the follow-up date'),
    priority:
      read(settings.priority, 'the priority', 'a whole number from 0 to 100', toPriority) ?? PRIORITY_DEFAULT,
  };
}

function findFormKey(
  run: Run,
  { element: { form, id: elementId }, definition }: Token,
  context: TokenContext,
): number | undefined {
  if (form?.kind !== 'linked') return undefined;
  const id = context.name(form.id, 'the form id');
  const found = run.host.definitions.bindForm(definition, id, form.binding);
  if (!found)
    throw new Fault(
      'FORM_NOT_FOUND',
      `At '${elementId}', ${describeUnbound(run.host.definitions, definition, 'form', id, form.binding)}`,
    );
  return found.key;
}

export function change(
  run: Run,
  task: UserTask,
  kind: TaskTransitionKind,
  action: string,
  changes: Partial<TaskProperties>,
  variables?: Variables,
): void {
  run.emit({ type: 'UserTaskChanging', task: task.id, kind, action, changes, variables });
  run.schedule(task.token, 'transition');
}

export function createUserTask(run: Run, token: Token, settings: UserTaskSettings): void {
  const context = new TokenContext(run, token);
  const { form } = token.element;
  const { assignee: named, ...others } = readProperties(context, settings);
  const assignee = settings.ownAssignee
    ? readAssignee(routingContext(run, token), settings.ownAssignee)
    : named;
  const routing = readRouting(run, token, settings, assignee);
  const formKey = findFormKey(run, token, context);
  const externalForm =
    form?.kind === 'external'
      ? context.setting(form.reference, 'the form reference', 'a string', fromText(String))
      : undefined;
  const properties = { assignee: null, ...others };
  const task = run.emit({
    type: 'UserTaskCreated',
    task: run.instance.nextId,
    token: token.id,
    properties,
    formKey,
    externalForm,
  });
  if (routing) run.emit({ type: 'UserTaskRouted', task: task.id, ...routing });
  change(run, task, 'creating', '', assignee === null ? {} : { assignee });
}

function timeOf({ creationTime, properties: { dueDate } }: UserTask, { from, offsetMs }: Alert): number {
  if (from === 'creation') return creationTime + offsetMs;
  return dueDate === null ? Infinity : Math.max(creationTime, Date.parse(dueDate) + offsetMs);
}

/** Reminders and escalations wait while a change is under way, since it may be the one that they ask for. */
export function nextAlertAt(task: UserTask): number {
  if (task.transition || task.outcome !== 'CREATED') return Infinity;
  return task.alerts.reduce((earliest, alert) => Math.min(earliest, timeOf(task, alert)), Infinity);
}

/** Fires the earliest, if it is still due. */
export function fireAlert(run: Run, task: UserTask): void {
  const time = nextAlertAt(task);
  if (time > run.now) return;
  const alert = task.alerts.findIndex((other) => timeOf(task, other) === time);
  const { escalation } = task.alerts[alert] as Alert;
  run.emit({ type: 'UserTaskAlerted', task: task.id, alert, kind: escalation ? 'escalation' : 'reminder' });
  const noCandidates = { candidateGroups: [], candidateUsers: [] };
  if (!escalation) {
    run.hasTaskNotices = true;
    run.wakeAt(nextAlertAt(task));
  } else if (escalation.reassigns && task.properties.assignee !== null) {
    change(run, task, 'assigning', 'escalate', { assignee: null, ...noCandidates });
  } else {
    change(run, task, 'updating', 'escalate', escalation.reassigns ? noCandidates : {});
  }
}

/** Calls the next listener of the change that is under way, or else makes the change. */
export function continueTransition(run: Run, token: Token): void {
  const { task } = token;
  // A cancellation may have overtaken the change that asked for this step, and have its listener out already.
  if (!task?.transition || token.job) return;
  const { kind, nextListener, changes, variables, cause } = task.transition;
  if (callListener(run, token, kind, nextListener)) return;
  if (variables) receive(run, token, variables);
  run.emit({ type: 'UserTaskChanged', task: task.id });
  if (cause?.escalation) run.hasTaskNotices = true;
  run.wakeAt(nextAlertAt(task));
  if (kind === 'creating' && changes.assignee)
    change(run, task, 'assigning', '', { assignee: changes.assignee });
  else if (kind === 'completing') run.schedule(token, 'leave');
  else if (kind === 'canceling') finishTerminating(run, token);
}
