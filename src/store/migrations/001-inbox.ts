import type { SchemaEditor } from './schema-editor.js';

export async function createInboxTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'task_file',
    { tenant: 'text', id: 'text', task_key: 'text', content: 'bytes' },
    { key: ['tenant', 'id'], sqliteOrder: 'arrival' },
  );
}
