import type { SchemaEditor } from './schema-editor.js';

export async function createAccessTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'account',
    { username: 'text', tenant: 'text', password_hash: 'text', creation_time: 'integer' },
    { key: ['username'] },
  );
  await schema.createTable(
    'token',
    {
      id: 'text',
      tenant: 'text',
      username: 'text',
      name: 'text',
      secret_hash: 'text',
      creation_time: 'integer',
      expiry_time: 'integer?',
    },
    { key: ['id'] },
  );
  await schema.createIndex('token', 'secret', ['secret_hash'], { unique: true });
}
