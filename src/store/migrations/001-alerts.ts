import type { SchemaEditor } from './schema-editor.js';

export async function createAlertTables(_schema: SchemaEditor): Promise<void> {}
