import type { SchemaEditor } from './schema-editor.js';

export async function createOrganisationTables(_schema: SchemaEditor): Promise<void> {}
