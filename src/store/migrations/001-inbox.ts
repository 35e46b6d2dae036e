import type { SchemaEditor } from './schema-editor.js';

export async function createInboxTables(_schema: SchemaEditor): Promise<void> {}
