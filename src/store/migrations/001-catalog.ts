import type { SchemaEditor } from './schema-editor.js';

export async function createCatalogTables(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'definition',
    {
      key: 'integer',
      tenant: 'text',
      process_id: 'text',
      version: 'integer',
      name: 'text?',
      version_tag: 'text?',
      deployment_key: 'integer',
      deploy_time: 'integer',
      resource_name: 'text',
      checksum: 'text',
      source: 'text',
    },
    { key: ['key'] },
  );
  await schema.createIndex('definition', 'version', ['tenant', 'process_id', 'version'], { unique: true });
}
