import type { SchemaEditor } from './schema-editor.js';

const OWNER = { tenant: 'text', username: 'text' } as const;
const CLIENT = { tenant: 'text', client_id: 'text' } as const;

export async function createAccessTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'tenant',
    {
      tenant: 'text',
      name: 'text',
      is_disabled: 'integer',
      quotas: 'text',
      creation_time: 'integer',
      request: 'text?',
    },
    { key: ['tenant'] },
  );
  await schema.createTable(
    'access_role',
    { tenant: 'text', name: 'text', description: 'text', grants: 'text' },
    { key: ['tenant', 'name'] },
  );
  // The name comes first, since a sign-in may leave out the tenant.
  await schema.createTable(
    'account',
    { ...OWNER, password_hash: 'text', creation_time: 'integer' },
    { key: ['username', 'tenant'] },
  );
  await schema.createTable(
    'account_identity',
    { ...OWNER, issuer: 'text', subject: 'text' },
    { key: ['subject', 'issuer', 'tenant'] },
  );
  await schema.createTable(
    'token',
    {
      id: 'text',
      ...OWNER,
      name: 'text',
      secret_hash: 'text',
      scopes: 'text?',
      creation_time: 'integer',
      expiry_time: 'integer?',
      request: 'text?',
    },
    { key: ['id'] },
  );
  await schema.createIndex('token', 'secret', ['secret_hash'], { unique: true });
  await schema.createTable(
    'browser_session',
    {
      id: 'text',
      ...OWNER,
      secret_hash: 'text',
      method: 'text',
      browser: 'text',
      address: 'text',
      creation_time: 'integer',
      last_use_time: 'integer',
    },
    { key: ['id'] },
  );
  await schema.createIndex('browser_session', 'secret', ['secret_hash'], { unique: true });
  await schema.createTable(
    'oauth_client',
    {
      ...CLIENT,
      description: 'text',
      roles: 'text',
      audience: 'text?',
      secret_hash: 'text',
      creation_time: 'integer',
      request: 'text?',
    },
    { key: ['tenant', 'client_id'] },
  );
  await schema.createTable(
    'oauth_token',
    { secret_hash: 'text', ...CLIENT, scopes: 'text?', expiry_time: 'integer' },
    { key: ['secret_hash'] },
  );
}
