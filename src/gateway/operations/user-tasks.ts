import { z } from 'zod';
import { describeForm } from '../../catalog/index.js';
import type { TaskCommand } from '../../engine/index.js';
import { TidemillError, toVariables } from '../../protocol/index.js';
import { USER_TASKS, visibleVariableKeys } from '../../search/index.js';
import { embeddedForm } from './definitions.js';
import { BY_KEY, definedOnly, NAME, VARIABLES } from './input.js';
import {
  committed,
  type Operation,
  operation,
  type OperationTable,
  reading,
  searching,
} from './operation.js';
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

function commanding<Input extends z.infer<typeof ON_TASK>>(
  schema: z.ZodType<Input>,
  commandOf: (input: Input) => TaskCommand,
): Operation<null> {
  return operation(schema, ({ ownership }, { tenant }, input) =>
    committed((reply) =>
      ownership.runtime.commandUserTask(
        tenant,
        input.key,
        { ...commandOf(input), action: input.action },
        reply,
      ),
    ),
  );
}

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
  getUserTask: reading(USER_TASKS),
  searchUserTasks: searching(USER_TASKS),
  assignUserTask: commanding(
    ON_TASK.extend({ assignee: NAME, allowOverride: z.boolean().default(true) }),
    ({ assignee, allowOverride }) => ({ kind: 'assign', assignee, allowOverride }),
  ),
  unassignUserTask: commanding(ON_TASK, () => ({ kind: 'unassign' })),
  updateUserTask: commanding(ON_TASK.extend({ changes: TASK_CHANGES }), ({ changes }) => ({
    kind: 'update',
    changes: definedOnly(changes),
  })),
  completeUserTask: commanding(ON_TASK.extend({ variables: VARIABLES.optional() }), ({ variables }) => ({
    kind: 'complete',
    variables: toVariables(variables),
  })),

  getUserTaskForm: operation(BY_KEY, async ({ search, catalog }, { tenant }, { key }) => {
    const { formKey, processDefinitionKey, elementId } = await search.get(USER_TASKS, tenant, key);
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
    async ({ search }, { tenant }, { key, truncate, effective, ...input }) => {
      const query = parseVariableQuery(tenant, input.query);
      if (query.filter?.variableKey)
        throw new TidemillError('INVALID_ARGUMENT', "A task's variables cannot be filtered by key");
      const { elementInstanceKey } = await search.get(USER_TASKS, tenant, key);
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
