import type { Event } from '../events.js';
import { type Instance, type Transition, UserTask } from '../state.js';
import { add, find, findToken } from './items.js';

function endTransition(instance: Instance, task: UserTask, { kind, changes }: Transition): void {
  // A new task's assignee is given by a transition of its own, so that its listeners run.
  task.properties = { ...task.properties, ...changes, ...(kind === 'creating' && { assignee: null }) };
  if (kind !== 'completing' && kind !== 'canceling') return;
  task.outcome = kind === 'completing' ? 'COMPLETED' : 'CANCELED';
  if (kind === 'completing') instance.tasks++;
  task.endTime = instance.time;
  task.token.task = undefined;
  instance.items.delete(task.id);
}

export function applyToUserTask(instance: Instance, event: Extract<Event, { task: number }>): UserTask {
  if (event.type === 'UserTaskCreated') {
    const token = findToken(instance, event.token);
    const { task: id, properties, formKey, externalForm } = event;
    return (token.task = add(
      instance,
      new UserTask(id, token, properties, formKey, externalForm, instance.time),
    ));
  }
  const task = find(instance, event.task) as UserTask;
  const transition = task.transition as Transition;
  switch (event.type) {
    case 'UserTaskChanging': {
      const { kind, action, changes, variables } = event;
      task.transition = { kind, action, changes, variables, nextListener: 0 };
      break;
    }
    case 'UserTaskCorrected':
      transition.changes = { ...transition.changes, ...event.changes };
      break;
    case 'UserTaskChanged':
    case 'UserTaskChangeDenied':
      task.transition = undefined;
      if (event.type === 'UserTaskChanged') endTransition(instance, task, transition);
      break;
  }
  return task;
}
