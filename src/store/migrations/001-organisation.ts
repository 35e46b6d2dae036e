import type { SchemaEditor } from './schema-editor.js';

export async function createOrganisationTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'org_record',
    { tenant: 'text', type: 'text', id: 'text', body: 'text' },
    { key: ['tenant', 'type', 'id'] },
  );
  await schema.createTable(
    'org_revision',
    { tenant: 'text', revision: 'integer' },
    { key: ['tenant'], sqliteOrder: 'key' },
  );
  await schema.createTable(
    'work_history',
    { tenant: 'text', username: 'text', revision: 'integer', events: 'text' },
    { key: ['tenant', 'username', 'revision'] },
  );
}
