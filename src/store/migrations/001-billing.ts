import type { SchemaEditor } from './schema-editor.js';

export async function createBillingTables(_schema: SchemaEditor): Promise<void> {}
