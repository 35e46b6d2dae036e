import type { SchemaEditor } from './schema-editor.js';

export async function createAgentTables(schema: SchemaEditor): Promise<void> {
  const changed = { changed_by: 'text', changed_time: 'integer' } as const;
  await schema.createTable(
    'secret',
    { tenant: 'text', name: 'text', ...changed, hosts: 'text', sealed: 'text' },
    { key: ['tenant', 'name'] },
  );
  await schema.createTable(
    'agent',
    { tenant: 'text', name: 'text', revision: 'integer', ...changed, summary: 'text', definition: 'text' },
    { key: ['tenant', 'name'] },
  );
  await schema.createTable(
    'job_type',
    { tenant: 'text', type: 'text', published_by: 'text', published_time: 'integer', schema: 'text' },
    { key: ['tenant', 'type'] },
  );
}
