import type { SchemaEditor } from './schema-editor.js';

export async function createAlertTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'delivery',
    {
      tenant: 'text',
      id: 'text',
      sequence: 'integer',
      channel: 'text',
      rule: 'text',
      recipients: 'text',
      subject: 'text',
      state: 'text',
      attempts: 'integer',
      next_time: 'integer?',
      last_error: 'text?',
      creation_time: 'integer',
      end_time: 'integer?',
      body: 'text',
    },
    { key: ['tenant', 'id'] },
  );
  await schema.createIndex('delivery', 'sequence', ['tenant', 'sequence']);
  await schema.createIndex('delivery', 'queued', ['tenant', 'rule', 'next_time', 'sequence'], {
    where: 'next_time is not null',
  });
  await schema.createTable(
    'alert_rule',
    {
      tenant: 'text',
      name: 'text',
      is_enabled: 'integer',
      changed_by: 'text',
      changed_time: 'integer',
      settings: 'text',
      sealed: 'text?',
      memory: 'text',
    },
    { key: ['tenant', 'name'] },
  );
  // Lets a look hop from cause to cause, however many incidents each has.
  await schema.createIndex('incident', 'alert', ['tenant', 'process_id', 'cause', 'key'], {
    where: 'resolution_time is null',
  });
}
