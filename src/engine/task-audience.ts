// Whom a user task is for, as plain data. Who those people are is for the host to say.
import type { TaskAudience, TaskPool } from '../protocol/index.js';
import type { Escalation, UserTask } from './state.js';

/** No lane is known, so it stands for everyone. */
const EVERYONE: TaskPool = { lanes: [] };

function poolsOf({ properties: { candidateUsers, candidateGroups }, pools }: UserTask): TaskPool[] {
  if (candidateUsers.length + candidateGroups.length === 0) return pools;
  // A lane counts only while the task says nothing else, and a listener may have given it candidates.
  return [{ users: candidateUsers, groups: candidateGroups }, ...pools.filter(({ lanes }) => !lanes)];
}

export function audienceOf(task: UserTask): TaskAudience {
  const { token, properties, excluded, custody } = task;
  const processId = token.definition.process.id;
  return { processId, assignee: properties.assignee, pools: poolsOf(task), excluded, ...custody };
}

/** A new task is nobody's until it has the assignee that its model names. */
export function isOpenToPeople({ outcome, transition }: UserTask): boolean {
  if (outcome !== 'CREATED') return false;
  return !transition || transition.action !== '';
}

/** Whether a task that has no pools came to its assignee from everyone, and may go back there. */
export function isAnyones({ pools, assignee, claimant, delegators }: TaskAudience): boolean {
  return pools.length === 0 && (delegators[0] ?? assignee) === claimant;
}

/** The task's own pools once it is escalated. */
export function poolsAfter(task: UserTask, { pools: added, toManager, reassigns }: Escalation): TaskPool[] {
  const audience = audienceOf(task);
  const { assignee } = audience;
  const implied = isAnyones(audience) ? [EVERYONE] : [];
  const late = assignee === null ? [...implied, ...audience.pools] : [{ users: [assignee] }];
  // The second escalation over one assignee reaches the manager's manager.
  const stillLate =
    assignee === null ? [] : task.pools.filter((pool) => pool.over === assignee && pool.managerLevel);
  const managers = [...late, ...stillLate].map((pool: TaskPool) => ({
    ...pool,
    managerLevel: (pool.managerLevel ?? 0) + 1,
  }));
  const called = [...added, ...(toManager ? managers : [])];
  if (reassigns) return called;
  const widened = [
    ...implied,
    ...task.pools,
    ...called.map((pool) => (assignee === null ? pool : { ...pool, over: assignee })),
  ];
  return [...new Map(widened.map((pool) => [JSON.stringify(pool), pool])).values()];
}
