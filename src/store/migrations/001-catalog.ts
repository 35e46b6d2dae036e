import type { SchemaEditor } from './schema-editor.js';

export async function createCatalogTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'definition',
    {
      key: 'integer',
      tenant: 'text',
      kind: 'text',
      id: 'text',
      version: 'integer',
      name: 'text?',
      version_tag: 'text?',
      state: 'text',
      variant_of: 'integer?',
      deployment_key: 'integer',
      deploy_time: 'integer',
      deleted_time: 'integer?',
      has_start_form: 'integer',
      parent_key: 'integer?',
      bound_keys: 'text',
      resource_name: 'text',
      checksum: 'text',
      note: 'text?',
      saved_by: 'text',
      released_by: 'text?',
      released_time: 'integer?',
      override_reason: 'text?',
      recalled_by: 'text?',
      recalled_time: 'integer?',
      recall_reason: 'text?',
      verdict: 'text?',
      findings: 'text',
      source: 'text',
    },
    { key: ['key'] },
  );
  await schema.createIndex('definition', 'version', ['tenant', 'kind', 'id', 'version'], {
    unique: true,
    where: 'variant_of is null',
  });
  await schema.createIndex('definition', 'variant', ['variant_of', 'checksum'], {
    unique: true,
    where: 'variant_of is not null',
  });
  await schema.createIndex('definition', 'parent', ['parent_key'], { where: 'parent_key is not null' });

  await schema.createTable(
    'draft',
    {
      key: 'integer',
      tenant: 'text',
      name: 'text',
      type: 'text',
      revision: 'integer',
      base_keys: 'text',
      request: 'text?',
      created_by: 'text',
      created_time: 'integer',
      changed_by: 'text',
      changed_time: 'integer',
      locked_by: 'text?',
      lock_expiry: 'integer?',
      content: 'text',
    },
    { key: ['key'] },
  );
  await schema.createIndex('draft', 'tenant', ['tenant']);
}
