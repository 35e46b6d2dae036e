// Named schemas that are made once for a document, and copied into each operation that needs them.
import type { JsonSchema } from '../../protocol/index.js';
import { AGENT_LIMITS } from '../limits.js';
import { namer } from './description.js';

interface Definition {
  readonly make: () => unknown;
  made?: { readonly schema: unknown; readonly size: number; readonly uses: string[] };
}

const usesOf = (json: string): string[] =>
  [...json.matchAll(/"\$ref":"#\/\$defs\/([\w.-]+)"/g)].map(([, name]) => name as string);

export class Definitions {
  private readonly names = new Map<string, string>();
  private readonly byName = new Map<string, Definition>();
  private readonly unique = namer();

  /** A reference to the schema with this id. It is made later, so it may refer to itself. */
  refer(id: string, label: string, make: () => unknown): JsonSchema {
    let name = this.names.get(id);
    if (name === undefined) {
      name = this.unique(label.slice(-100).replace(/[^\w.-]|^_/g, '-') || 'schema');
      this.names.set(id, name);
      this.byName.set(name, { make });
    }
    return { $ref: `#/$defs/${name}` };
  }

  /** The schema with all that it refers to, or undefined if that is too much. */
  complete(schema: JsonSchema): JsonSchema | undefined {
    const json = JSON.stringify(schema);
    const needed = new Set(usesOf(json));
    const $defs: JsonSchema = {};
    let size = json.length;
    for (const name of needed) {
      const definition = this.byName.get(name);
      if (!definition) continue;
      if (!definition.made) {
        const made = definition.make();
        const text = JSON.stringify(made);
        definition.made = { schema: made, size: text.length, uses: usesOf(text) };
      }
      $defs[name] = definition.made.schema;
      if ((size += definition.made.size) > AGENT_LIMITS.schemaBytesMax) return undefined;
      for (const used of definition.made.uses) needed.add(used);
    }
    return needed.size === 0 ? schema : { ...schema, $defs };
  }
}
