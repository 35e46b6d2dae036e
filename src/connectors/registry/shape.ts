// The plain facts of a JSON Schema: its types and members, through references and `allOf`.
import { isVariables, type JsonSchema } from '../../protocol/index.js';

/** The schemas that are merged into one shape. */
const PARTS_MAX = 100;

export const isObject = (value: unknown): value is Record<string, unknown> => isVariables(value);
export const objectOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

/** What `#/a/b` means in the document. Undefined for anything else, such as another file. */
export function followPointer(root: unknown, reference: string): unknown {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  let found = root;
  for (const written of reference.split('/').slice(1)) {
    const decoded = written.replace(/(%[\da-f]{2})+/gi, (run) =>
      Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
    );
    const step = decoded.replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof found !== 'object' || found === null || !Object.hasOwn(found, step)) return undefined;
    found = (found as Record<string, unknown>)[step];
  }
  return found;
}

export class Shape {
  static readonly ANY = new Shape({}, {});

  /** Empty for any. */
  readonly types: string[];
  readonly properties = new Map<string, unknown>();
  readonly required = new Set<string>();
  /** As in OpenAPI. */
  readonly xml: { readonly namespace?: string | undefined; readonly attribute?: boolean };
  private readonly itemSchema: unknown;
  private readonly members = new Map<string, Shape>();
  private itemShape: Shape | undefined;

  constructor(
    schema: unknown,
    private readonly root: JsonSchema,
  ) {
    let orNull: string[] = [];
    const parts = new Set([objectOf(schema)]);
    for (const { $ref, allOf, anyOf, properties, required } of parts) {
      // A schema or null, as a nullable reference is written.
      const others = listOf(anyOf).filter((branch) => objectOf(branch).type !== 'null');
      const nullable = others.length === 1 && listOf(anyOf).length === 2 ? others : [];
      if (nullable.length > 0) orNull = ['null'];
      const target = typeof $ref === 'string' ? followPointer(root, $ref) : undefined;
      for (const part of [target, ...listOf(allOf), ...nullable])
        if (isObject(part) && parts.size < PARTS_MAX) parts.add(part);
      for (const [name, member] of Object.entries(objectOf(properties)))
        if (!this.properties.has(name)) this.properties.set(name, member);
      for (const name of listOf(required)) this.required.add(String(name));
    }
    const first = (keyword: string): unknown => [...parts].find((part) => keyword in part)?.[keyword];
    const types = [first('type')].flat().filter((type) => typeof type === 'string');
    this.types = types.length > 0 ? [...types, ...orNull] : [];
    this.itemSchema = first('items');
    const { namespace, attribute } = objectOf(objectOf(schema).xml);
    this.xml = { namespace: stringOf(namespace), attribute: attribute === true };
  }

  static of(schema: JsonSchema | undefined): Shape {
    return schema ? new Shape(schema, schema) : Shape.ANY;
  }

  get items(): Shape {
    return (this.itemShape ??= this.itemSchema ? new Shape(this.itemSchema, this.root) : Shape.ANY);
  }

  member(name: string): Shape {
    if (!this.properties.has(name)) return Shape.ANY;
    const shape = this.members.get(name) ?? new Shape(this.properties.get(name), this.root);
    this.members.set(name, shape);
    return shape;
  }
}
