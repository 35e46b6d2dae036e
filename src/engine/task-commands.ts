// Commands on a user task. Each begins a change, which is made once the task's listeners have agreed.
import { type TaskProperties, TidemillError, type Variables } from '../protocol/index.js';
import { change } from './elements/user-task.js';
import type { Refusal } from './instance-commands.js';
import { proceed } from './lifecycle.js';
import type { Run } from './run.js';
import type { UserTask } from './state.js';
import { isSuspended } from './suspension.js';
import { route, typed } from './variables.js';

export type TaskCommand = { readonly action?: string | undefined } & (
  | { readonly kind: 'assign'; readonly assignee: string; readonly allowOverride: boolean }
  | { readonly kind: 'unassign' }
  | { readonly kind: 'update'; readonly changes: Partial<Omit<TaskProperties, 'assignee'>> }
  | { readonly kind: 'complete'; readonly variables: Variables }
);

export function commandUserTask(run: Run, task: UserTask, command: TaskCommand): Refusal {
  const { token, transition, properties } = task;
  const refuse = (reason: string): TidemillError =>
    new TidemillError('INVALID_STATE', `User task ${run.instance.keyOf(task.id)} ${reason}`);
  if (transition) return refuse(`is ${transition.kind}, and its listeners have not finished`);
  if (isSuspended(run, token)) return refuse('belongs to a suspended instance');
  const action = command.action ?? command.kind;
  switch (command.kind) {
    case 'assign':
      if (
        !command.allowOverride &&
        properties.assignee !== null &&
        properties.assignee !== command.assignee
      ) {
        return refuse('is assigned to someone else');
      }
      change(run, task, 'assigning', action, { assignee: command.assignee });
      break;
    case 'unassign':
      change(run, task, 'assigning', action, { assignee: null });
      break;
    case 'update':
      change(run, task, 'updating', action, command.changes);
      break;
    case 'complete':
      // Checked now, while the one who sent them can still be told.
      if (token.element.outputs) typed(token, command.variables);
      else route(token, command.variables);
      change(run, task, 'completing', action, {}, command.variables);
      break;
  }
  proceed(run);
  return undefined;
}
