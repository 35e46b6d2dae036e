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
      deployment_key: 'integer',
      deploy_time: 'integer',
      deleted_time: 'integer?',
      has_start_form: 'integer',
      parent_key: 'integer?',
      bound_keys: 'text',
      resource_name: 'text',
      checksum: 'text',
      source: 'text',
    },
    { key: ['key'] },
  );
  await schema.createIndex('definition', 'version', ['tenant', 'kind', 'id', 'version'], { unique: true });
  await schema.createIndex('definition', 'parent', ['parent_key'], { where: 'parent_key is not null' });
}
