import type { SchemaEditor } from './schema-editor.js';

export async function createBatchTables(_schema: SchemaEditor): Promise<void> {}
