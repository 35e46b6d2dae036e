import { sql } from 'kysely';
import type { DecisionDefinition, ProcessDefinition } from '../../protocol/index.js';
import { type Column, column, definitionKeyColumn, type Field } from '../fields.js';
import { type Searchable, searchable } from '../searchable.js';

const flag = (value: Column['sql']): Column => ({ sql: value, toStored: Number, fromStored: Boolean });

const IS_LATEST: Field = {
  kind: 'flag',
  hidden: true,
  column: {
    sql: sql`1`,
    // As in Camunda, false asks for nothing.
    is: (latest) =>
      latest
        ? sql`key = (select max(other.key) from definition other where other.tenant = definition.tenant
            and other.kind = definition.kind and other.id = definition.id and other.variant_of is null
            and other.state = 'released' and other.deleted_time is null)`
        : sql`1 = 1`,
  },
};

// To Camunda's clients a recalled version is like a deleted one: it starts nothing, and its instances go on.
const STATE: Column = {
  sql: sql`(case when deleted_time is null and state = 'released' then 'ACTIVE'
    when exists (select 1 from instance where instance.state = 0 and definition_key = definition.key) then 'DRAINING'
    when exists (select 1 from definition variant join instance on instance.definition_key = variant.key
      where variant.variant_of = definition.key and instance.state = 0) then 'DRAINING'
    else 'DELETED' end)`,
};

const ofParent = (value: string): Column => ({
  sql: sql`(select ${sql.raw(value)} from definition parent where parent.key = definition.parent_key)`,
});

export const PROCESS_DEFINITIONS: Searchable<ProcessDefinition> = searchable<ProcessDefinition>({
  noun: 'process definition',
  table: 'definition',
  rows: sql`kind = 'process' and state in ('released', 'recalled')`,
  key: 'processDefinitionKey',
  age: ['processDefinitionKey'],
  fields: {
    processDefinitionKey: { kind: 'key', column: definitionKeyColumn('key') },
    processDefinitionId: { kind: 'text', column: column('id') },
    name: { kind: 'text', nullable: true, column: column('name') },
    version: { kind: 'integer', column: column('version') },
    versionTag: { kind: 'text', nullable: true, column: column('version_tag') },
    resourceName: { kind: 'text', column: column('resource_name') },
    hasStartForm: { kind: 'flag', column: flag(sql.ref('has_start_form')) },
    state: { kind: 'text', values: ['ACTIVE', 'DRAINING', 'DELETED'], column: STATE },
    tenantId: { kind: 'text', column: column('tenant') },
    isLatestVersion: IS_LATEST,
  },
});

export const DECISION_DEFINITIONS: Searchable<DecisionDefinition> = searchable<DecisionDefinition>({
  noun: 'decision definition',
  table: 'definition',
  rows: sql`kind = 'decision' and state = 'released' and deleted_time is null`,
  key: 'decisionDefinitionKey',
  age: ['decisionDefinitionKey'],
  fields: {
    decisionDefinitionKey: { kind: 'key', column: definitionKeyColumn('key') },
    decisionDefinitionId: { kind: 'text', column: column('id') },
    name: { kind: 'text', column: { sql: sql`coalesce(name, '')` } },
    version: { kind: 'integer', column: column('version') },
    decisionRequirementsKey: { kind: 'key', column: definitionKeyColumn('parent_key') },
    decisionRequirementsId: { kind: 'text', column: ofParent('parent.id') },
    decisionRequirementsName: { kind: 'text', column: ofParent("coalesce(parent.name, '')") },
    decisionRequirementsVersion: { kind: 'integer', column: ofParent('parent.version') },
    tenantId: { kind: 'text', column: column('tenant') },
    isLatestVersion: IS_LATEST,
  },
});
