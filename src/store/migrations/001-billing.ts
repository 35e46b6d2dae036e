import type { SchemaEditor } from './schema-editor.js';

export async function createBillingTables(schema: SchemaEditor): Promise<void> {
  await createPriceTables(schema);
  await createAccountTables(schema);
  await schema.createTable(
    'budget',
    {
      tenant: 'text',
      name: 'text',
      amount: 'text',
      currency: 'text',
      period: 'text',
      process_id: 'text?',
      thresholds: 'text',
      emails: 'text',
      mailed: 'text',
    },
    { key: ['tenant', 'name'], sqliteOrder: 'key' },
  );
  await schema.createTable(
    'billing_bar',
    { tenant: 'text', bars: 'text' },
    { key: ['tenant'], sqliteOrder: 'key' },
  );
}

async function createPriceTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'price_version',
    {
      tenant: 'text',
      policy: 'text',
      version: 'integer',
      currency: 'text',
      time_zone: 'text',
      effective_time: 'integer',
      rates: 'text',
      creation_time: 'integer',
    },
    { key: ['policy', 'version'] },
  );
  await schema.createTable(
    'billing_plan',
    {
      tenant: 'text',
      name: 'text',
      policy: 'text',
      currency: 'text',
      fee: 'text',
      included: 'text',
      is_public: 'integer',
      description: 'text',
    },
    { key: ['name'], sqliteOrder: 'key' },
  );
}

async function createAccountTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'billing_account',
    { tenant: 'text', time_zone: 'text', is_prepaid: 'integer' },
    { key: ['tenant'], sqliteOrder: 'key' },
  );
  await schema.createTable(
    'plan_assignment',
    { tenant: 'text', effective_time: 'integer', plan: 'text?' },
    { key: ['tenant', 'effective_time'], sqliteOrder: 'key' },
  );
  await schema.createTable(
    'credit',
    {
      tenant: 'text',
      reference: 'text',
      sequence: 'integer',
      amount: 'text',
      currency: 'text',
      drawn: 'text',
      grant_time: 'integer',
      expiry_time: 'integer?',
      revocation_time: 'integer?',
      note: 'text',
    },
    { key: ['tenant', 'reference'], sqliteOrder: 'key' },
  );
  await schema.createTable(
    'statement',
    { tenant: 'text', period: 'text', end_time: 'integer', summary: 'text', details: 'text', stored: 'text' },
    { key: ['tenant', 'period'] },
  );
}
