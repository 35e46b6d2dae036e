import type { SchemaEditor } from './schema-editor.js';

export async function createBatchTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'batch',
    {
      key: 'text',
      tenant: 'text',
      kind: 'text',
      state: 'text',
      total_count: 'integer',
      finished_count: 'integer',
      claimed_count: 'integer',
      refused_count: 'integer',
      rate: 'integer?',
      username: 'text',
      reason: 'text?',
      start_time: 'integer',
      end_time: 'integer?',
      creation_id: 'text?',
      command_id: 'text?',
      selection: 'text?',
      // Last, so that SQLite reads the other columns without following overflow pages.
      request: 'text',
    },
    { key: ['key'], churns: true },
  );
  await schema.createIndex('batch', 'time', ['tenant', 'start_time', 'key']);
  await schema.createIndex('batch', 'open', ['tenant', 'key'], { where: 'end_time is null' });
  await schema.createIndex('batch', 'creation', ['tenant', 'creation_id'], { unique: true });
  await schema.createTable(
    'batch_chunk',
    {
      batch_key: 'text',
      tenant: 'text',
      position: 'integer',
      first_key: 'text',
      refused_count: 'integer',
      keys: 'text',
      notes: 'text',
    },
    { key: ['batch_key', 'position'] },
  );
}
