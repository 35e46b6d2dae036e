// Commands on a user task. Each begins a change, which is made once the task's listeners have agreed.
import { type TaskCustody, type TaskProperties, TidemillError, type Variables } from '../protocol/index.js';
import { change } from './elements/user-task.js';
import type { Refusal } from './instance-commands.js';
import { proceed } from './lifecycle.js';
import type { Run } from './run.js';
import type { UserTask } from './state.js';
import { isSuspended } from './suspension.js';
import { route, typed } from './variables.js';

export type TaskChange = { readonly action?: string | undefined; readonly comment?: string | undefined } & (
  | {
      readonly kind: 'assign';
      readonly assignee: string;
      readonly allowOverride: boolean;
      readonly custody?: TaskCustody;
    }
  | { readonly kind: 'unassign' }
  | { readonly kind: 'update'; readonly changes: Partial<Omit<TaskProperties, 'assignee'>> }
  | { readonly kind: 'complete'; readonly variables: Variables }
);

/** Adds to a task's record without changing the task, so it calls no listener and waits for nothing. */
export type TaskNote =
  | { readonly kind: 'comment'; readonly text: string; readonly isShared: boolean }
  | {
      readonly kind: 'attach';
      readonly fileId: string;
      readonly name: string;
      readonly size: number;
      readonly isShared: boolean;
    }
  | { readonly kind: 'detach'; readonly fileId: string };

/** What a person asks for. */
export interface TaskRequest {
  readonly kind: 'request';
  readonly username: string;
  /** A request with this mark does its work once, however often it comes. */
  readonly request: string | undefined;
  /** It decides on a `TaskNote`, so its answer does not wait for the listeners of someone else's change. */
  readonly isNote?: boolean | undefined;
  /** Sees the task within the command, so nothing can come between its checks and the change. Throws to refuse. */
  decide(task: UserTask, now: number): TaskChange | TaskNote;
}

export type TaskCommand = TaskChange | TaskRequest;

function beginChange(run: Run, task: UserTask, command: TaskChange, asker?: TaskRequest): Refusal {
  const { id, token, transition, properties } = task;
  const refuse = (reason: string): TidemillError =>
    new TidemillError('INVALID_STATE', `User task ${run.instance.keyOf(id)} ${reason}`);
  if (transition) return refuse(`is ${transition.kind}, and its listeners have not finished`);
  if (isSuspended(run, token)) return refuse('belongs to a suspended instance');
  if (command.kind === 'assign' && !command.allowOverride) {
    if (properties.assignee !== null && properties.assignee !== command.assignee)
      return refuse('is assigned to someone else');
  } else if (command.kind === 'complete') {
    // Checked now, while the one who sent them can still be told.
    if (token.element.outputs) typed(token, command.variables);
    else route(token, command.variables);
  }
  if (asker) {
    const { username, request } = asker;
    const { comment: text } = command;
    const custody = command.kind === 'assign' ? command.custody : undefined;
    if (text !== undefined)
      run.emit({ type: 'UserTaskCommented', task: id, username, request: undefined, text, isShared: false });
    run.emit({ type: 'UserTaskRequested', task: id, username, request, custody });
  }
  const action = command.action ?? command.kind;
  if (command.kind === 'complete') change(run, task, 'completing', action, {}, command.variables);
  else if (command.kind === 'update') change(run, task, 'updating', action, command.changes);
  else
    change(run, task, 'assigning', action, { assignee: command.kind === 'assign' ? command.assignee : null });
  proceed(run);
  return undefined;
}

export function commandUserTask(run: Run, task: UserTask, command: TaskCommand): Refusal {
  if (command.kind !== 'request') return beginChange(run, task, command);
  const { username, request } = command;
  if (request !== undefined && run.instance.requests?.includes(request)) return undefined;
  const wish = command.decide(task, run.now);
  const by = { task: task.id, username, request };
  if (wish.kind === 'comment') run.emit({ type: 'UserTaskCommented', ...by, ...wish });
  else if (wish.kind === 'attach') run.emit({ type: 'UserTaskFileAttached', ...by, ...wish });
  else if (wish.kind === 'detach') run.emit({ type: 'UserTaskFileRemoved', ...by, ...wish });
  else return beginChange(run, task, wish, command);
  return undefined;
}
