import { z } from 'zod';
import { describeForm } from '../../catalog/index.js';
import {
  type Principal,
  type SearchResult,
  TidemillError,
  toVariables,
  type UserTask,
} from '../../protocol/index.js';
import { USER_TASKS, visibleVariableKeys } from '../../search/index.js';
import { embeddedForm } from './definitions.js';
import { BY_KEY, definedOnly, NAME, parseInput, VARIABLES, withinTenant } from './input.js';
import { type Operation, operation, type OperationTable, type Services } from './operation.js';
import type { RuleTable } from './rule.js';
import { findVariables, parseVariableQuery, VARIABLE_SEARCH } from './variables.js';

const CANDIDATES_MAX = 1000;
const DATE = z.iso
  .datetime({ offset: true, error: 'expected a date and time such as 2030-01-31T12:00:00Z' })
  .transform((text) =>
    new Date(Math.max(0, Math.min(Date.parse(text), Date.UTC(9999, 11, 31)))).toISOString(),
  );

export const TASK_CHANGES = z
  .strictObject({
    candidateGroups: z.array(NAME).max(CANDIDATES_MAX),
    candidateUsers: z.array(NAME).max(CANDIDATES_MAX),
    dueDate: DATE.nullable(),
    followUpDate: DATE.nullable(),
    priority: z.int().min(0).max(100),
  })
  .partial();

const ON_TASK = BY_KEY.extend({ action: NAME.optional() });

/** To a caller who may not see a task, it does not exist. */
async function readTask({ search, tasks }: Services, principal: Principal, key: string): Promise<UserTask> {
  return search.get(await tasks.inbox.visibleTo(principal, { byKey: true }), principal.tenant, key);
}

const searchUserTasks: Operation<SearchResult<UserTask>> = async ({ search, tasks }, principal, input) => {
  const query = withinTenant(principal.tenant, parseInput(USER_TASKS.querySchema, input));
  return search.find(await tasks.inbox.visibleTo(principal), principal.tenant, query);
};
searchUserTasks.schema = () => USER_TASKS.querySchema;

type Names =
  | 'getUserTask'
  | 'getUserTaskForm'
  | 'searchUserTasks'
  | 'searchUserTaskVariables'
  | 'assignUserTask'
  | 'unassignUserTask'
  | 'updateUserTask'
  | 'completeUserTask';

/** `tasks.work` reaches only the tasks that are the caller's or that they may claim: each operation sees to that. */
const WORK = ['tasks.work', 'tasks.manage'] as const;
const READ = [...WORK, 'instances.read'] as const;

export const USER_TASK_RULES: RuleTable<Names> = {
  getUserTask: READ,
  getUserTaskForm: READ,
  searchUserTasks: READ,
  searchUserTaskVariables: READ,
  assignUserTask: WORK,
  unassignUserTask: WORK,
  updateUserTask: 'tasks.manage',
  completeUserTask: WORK,
};

export const USER_TASK_OPERATIONS: OperationTable<Names> = {
  getUserTask: operation(BY_KEY, (services, principal, { key }) => readTask(services, principal, key)),
  searchUserTasks,
  assignUserTask: operation(
    ON_TASK.extend({ assignee: NAME, allowOverride: z.boolean().default(true) }),
    ({ tasks }, principal, { assignee, allowOverride, ...rest }, requestId) =>
      tasks.desk.change({ ...rest, principal, requestId }, (handover) =>
        handover.assign(assignee, allowOverride),
      ),
  ),
  unassignUserTask: operation(ON_TASK, ({ tasks }, principal, input, requestId) =>
    tasks.desk.change({ ...input, principal, requestId }, (handover) => handover.unassign()),
  ),
  updateUserTask: operation(
    ON_TASK.extend({ changes: TASK_CHANGES }),
    ({ tasks }, principal, { changes, ...rest }, requestId) =>
      tasks.desk.change({ ...rest, principal, requestId }, (handover) => {
        handover.checkManaged();
        return { kind: 'update', changes: definedOnly(changes) };
      }),
  ),
  completeUserTask: operation(
    ON_TASK.extend({ variables: VARIABLES.optional() }),
    ({ tasks }, principal, { variables, ...rest }, requestId) =>
      tasks.desk.complete({ ...rest, principal, requestId }, toVariables(variables), true),
  ),

  getUserTaskForm: operation(BY_KEY, async (services, principal, { key }) => {
    const { catalog } = services;
    const { tenant } = principal;
    const { formKey, processDefinitionKey, elementId } = await readTask(services, principal, key);
    const linked = formKey === null ? undefined : await catalog.findEvenDeleted(tenant, 'form', formKey);
    if (linked) return describeForm(linked);
    const definition = catalog.get(Number(processDefinitionKey));
    return embeddedForm(
      definition,
      definition.process.elements.find(({ id, form }) => id === elementId && form)?.form,
    );
  }),

  searchUserTaskVariables: operation(
    VARIABLE_SEARCH.extend({ ...BY_KEY.shape, effective: z.boolean().default(false) }),
    async (services, principal, { key, truncate, effective, ...input }) => {
      const { search, tasks } = services;
      const { tenant } = principal;
      const query = parseVariableQuery(tenant, input.query);
      if (query.filter?.variableKey)
        throw new TidemillError('INVALID_ARGUMENT', "A task's variables cannot be filtered by key");
      const { elementInstanceKey, completionDate, processDefinitionId } = await readTask(
        services,
        principal,
        key,
      );
      if (completionDate !== null && !tasks.viewerOf(principal).readsAll(processDefinitionId))
        throw new TidemillError(
          'FORBIDDEN',
          `User task ${key} has ended, and its instance's variables have moved on`,
        );
      const replay = await search.replay(tenant, key);
      const token = replay?.tokenWith(elementInstanceKey);
      const $in = replay && token ? visibleVariableKeys(replay, token, effective) : [];
      return findVariables(
        search,
        tenant,
        { ...query, filter: { ...query.filter, variableKey: { $in } } },
        truncate,
      );
    },
  ),
};
