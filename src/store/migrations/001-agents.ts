import type { SchemaEditor } from './schema-editor.js';

export async function createAgentTables(_schema: SchemaEditor): Promise<void> {}
