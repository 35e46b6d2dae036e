import type { SchemaEditor } from './schema-editor.js';

export async function createSourceTables(_schema: SchemaEditor): Promise<void> {}
