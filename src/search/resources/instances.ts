import { sql } from 'kysely';
import { z } from 'zod';
import { type InstanceState, type ProcessInstance, stringifyJson } from '../../protocol/index.js';
import { INSTANCE_STATES } from '../../store/index.js';
import {
  type Column,
  column,
  dateColumn,
  definitionKeyColumn,
  type Field,
  instanceKeyColumn,
  NULL_COLUMN,
  type Scalar,
} from '../fields.js';
import { conditionsOn } from '../filter.js';
import { conditionSchemaOf } from '../query-schema.js';
import { definitionFields, isoDate, type Replay } from '../replay.js';
import { type HistoryFilter, type Searchable, searchable } from '../searchable.js';

const VARIABLE_FILTERS_MAX = 20;

const stateCode = (state: Scalar): number => INSTANCE_STATES.indexOf(state as InstanceState);

const STATE_COLUMN: Column = {
  sql: sql.ref('state'),
  toStored: stateCode,
  fromStored: (code) => INSTANCE_STATES[code as number],
  is: (state) => sql`state = ${sql.lit(stateCode(state))}`,
};

const INCIDENT_COLUMN: Column = {
  sql: sql.ref('has_incident'),
  toStored: Number,
  fromStored: Boolean,
  is: (flag) => sql`has_incident = ${sql.lit(Number(flag))}`,
};

const TAGS_COLUMN: Column = {
  sql: sql.ref('tags'),
  fromStored: (list): unknown => JSON.parse(String(list ?? '[]')),
};

const ofDefinition = (name: string): Column => ({
  sql: sql`(select ${sql.ref(name)} from definition where definition.key = instance.definition_key)`,
});

const JSON_TEXT: Field = { kind: 'text' };

/** Each names a variable of the process's own scope, and compares its JSON text. */
const VARIABLES_FILTER: HistoryFilter = {
  schema: z
    .array(z.strictObject({ name: z.string(), value: conditionSchemaOf(JSON_TEXT) }))
    .max(VARIABLE_FILTERS_MAX),
  compile(given) {
    const conditions = (given as { name: string; value: unknown }[]).flatMap(({ name, value }) =>
      conditionsOn(name, JSON_TEXT, value),
    );
    if (conditions.length === 0) return undefined;
    return ({ instance }) =>
      conditions.every(({ name, accepts }) => {
        const value = instance.root.variables?.get(name);
        return accepts(value === undefined ? null : stringifyJson(value));
      });
  },
};

function instanceOf({ instance, owner, steps }: Replay): ProcessInstance {
  const { definition } = instance.root;
  const end = steps.findLast(
    ({ event }) => event.type === 'ElementCompleted' || event.type === 'ElementTerminated',
  );
  return {
    ...owner,
    ...definitionFields(definition),
    processDefinitionName: definition.process.name ?? null,
    processDefinitionVersion: definition.version,
    processDefinitionVersionTag: definition.process.versionTag ?? null,
    state: instance.state,
    hasIncident: instance.incidentCount > 0,
    startDate: isoDate(instance.startTime),
    endDate: end && instance.state !== 'ACTIVE' ? isoDate(end.time) : null,
    parentProcessInstanceKey: null,
    parentElementInstanceKey: null,
    businessId: instance.businessId ?? null,
    tags: [...(instance.tags ?? [])],
  };
}

export const INSTANCES: Searchable<ProcessInstance> = searchable<ProcessInstance>({
  noun: 'process instance',
  table: 'instance',
  key: 'processInstanceKey',
  age: ['processInstanceKey'],
  fields: {
    processInstanceKey: { kind: 'key', locates: true, column: instanceKeyColumn('id') },
    rootProcessInstanceKey: { kind: 'key', column: instanceKeyColumn('id') },
    tenantId: { kind: 'text', column: column('tenant') },
    processDefinitionId: { kind: 'text', column: column('process_id') },
    processDefinitionKey: { kind: 'key', column: definitionKeyColumn('definition_key') },
    processDefinitionName: { kind: 'text', nullable: true, column: ofDefinition('name') },
    processDefinitionVersion: { kind: 'integer', column: ofDefinition('version') },
    processDefinitionVersionTag: { kind: 'text', nullable: true, column: ofDefinition('version_tag') },
    state: { kind: 'text', values: INSTANCE_STATES, column: STATE_COLUMN },
    hasIncident: { kind: 'flag', column: INCIDENT_COLUMN },
    startDate: { kind: 'date', column: dateColumn('start_time') },
    endDate: { kind: 'date', nullable: true, column: dateColumn('end_time') },
    parentProcessInstanceKey: { kind: 'key', nullable: true, column: NULL_COLUMN },
    parentElementInstanceKey: { kind: 'key', nullable: true, column: NULL_COLUMN },
    businessId: { kind: 'text', nullable: true, column: column('business_id') },
    tags: { kind: 'tags', column: TAGS_COLUMN },
  },
  historyFilters: { variables: VARIABLES_FILTER },
  itemsOf: (replay) => [instanceOf(replay)],
});
