import type { SchemaEditor } from './schema-editor.js';

export async function createSourceTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'source',
    {
      id: 'text',
      tenant: 'text',
      name: 'text',
      token: 'text?',
      is_enabled: 'integer',
      creation_time: 'integer',
      update_time: 'integer',
      definition: 'text',
      tally: 'text',
      memory: 'text?',
    },
    { key: ['id'], churns: true },
  );
  await schema.createIndex('source', 'name', ['tenant', 'name'], { unique: true });
  await schema.createTable(
    'source_rejection',
    {
      source_id: 'text',
      key: 'text',
      tenant: 'text',
      time: 'integer',
      is_truncated: 'integer',
      reason: 'text',
      envelope: 'text',
      body: 'bytes',
    },
    { key: ['source_id', 'key'] },
  );
}
