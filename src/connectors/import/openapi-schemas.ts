// From the schemas of Swagger 2 and OpenAPI 3.0 and 3.1 to JSON Schema 2020-12.
import type { JsonSchema } from '../../protocol/index.js';
import { isUsablePattern, NESTING } from '../registry/schemas.js';
import { followPointer, isObject, listOf, objectOf } from '../registry/shape.js';
import { Definitions } from './definitions.js';
import { shortened, type Warn } from './description.js';

/** Each level is two of the 64 that a value may have. */
const DEPTH_MAX = 24;
const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);
const NUMBERS =
  'minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties'.split(
    ' ',
  );

/** Keeps what a check or a form can use, and leaves out what a document commonly gets wrong. */
export class OpenApiSchemas {
  readonly definitions = new Definitions();

  constructor(
    private readonly document: unknown,
    /** The mark of members that the other direction has, which are never required in this one. */
    private readonly absent: 'readOnly' | 'writeOnly',
    private readonly warn: Warn,
  ) {}

  convert(schema: unknown, depth = 0): JsonSchema {
    if (!isObject(schema) || depth > DEPTH_MAX) return {};
    const result: JsonSchema = {
      ...(typeof schema.$ref === 'string' && this.refer(schema.$ref)),
      ...this.scalars(schema),
      ...this.nested(schema, depth),
    };
    const properties = objectOf(schema.properties);
    const required = listOf(schema.required).filter(
      (name) => typeof name === 'string' && this.target(properties[name])[this.absent] !== true,
    );
    if (required.length > 0) result.required = [...new Set(required)];
    if (schema.nullable !== true && schema['x-nullable'] !== true) return result;
    if (!result.type || result.$ref || result.allOf || result.anyOf)
      return { anyOf: [result, { type: 'null' }] };
    const type = [...new Set([result.type, 'null'].flat())];
    return {
      ...result,
      type,
      ...(Array.isArray(result.enum) && { enum: [...new Set([...listOf(result.enum), null])] }),
    };
  }

  private target(schema: unknown): Record<string, unknown> {
    const { $ref } = objectOf(schema);
    return {
      ...(typeof $ref === 'string' && objectOf(followPointer(this.document, $ref))),
      ...objectOf(schema),
    };
  }

  private refer(reference: string): JsonSchema {
    const target = followPointer(this.document, reference);
    if (target !== undefined)
      return this.definitions.refer(reference, reference.split('/').at(-1) ?? '', () => this.convert(target));
    this.warn(`The reference ${reference} leads to nothing in the document, so any value fits there`);
    return {};
  }

  private scalars(schema: Record<string, unknown>): JsonSchema {
    const result: JsonSchema = {};
    const types = [...new Set([schema.type].flat().filter((type) => TYPES.has(type as string)))];
    if (types.length > 0) result.type = types.length === 1 ? types[0] : types;
    for (const keyword of ['title', 'description', 'format'])
      if (shortened(schema[keyword])) result[keyword] = shortened(schema[keyword]);
    for (const keyword of NUMBERS) if (typeof schema[keyword] === 'number') result[keyword] = schema[keyword];
    // Before 3.1, these were flags on the bounds.
    if (schema.exclusiveMinimum === true && 'minimum' in result) result.exclusiveMinimum = result.minimum;
    if (schema.exclusiveMaximum === true && 'maximum' in result) result.exclusiveMaximum = result.maximum;
    // A fraction would refuse good values, since 0.07 / 0.01 is not whole in floating point.
    if (Number.isInteger(schema.multipleOf) && (schema.multipleOf as number) > 0)
      result.multipleOf = schema.multipleOf;
    if (schema.uniqueItems === true) result.uniqueItems = true;
    for (const keyword of ['const', 'default']) if (keyword in schema) result[keyword] = schema[keyword];
    // YAML reads an unquoted 1 as a number, though the type says text.
    const asTyped = (value: unknown): unknown =>
      result.type === 'string' && (typeof value === 'number' || typeof value === 'boolean')
        ? String(value)
        : value;
    if (listOf(schema.enum).length > 0) result.enum = listOf(schema.enum).map(asTyped);
    const { pattern } = schema;
    if (typeof pattern !== 'string') return result;
    if (isUsablePattern(pattern)) return { ...result, pattern };
    this.warn(`The pattern ${pattern} is not checked: it is not valid, or looks around or back`);
    return result;
  }

  private nested(schema: Record<string, unknown>, depth: number): JsonSchema {
    const result: JsonSchema = {};
    const convert = (inner: unknown): unknown =>
      typeof inner === 'boolean' ? inner : this.convert(inner, depth + 1);
    for (const keyword of NESTING.single) if (keyword in schema) result[keyword] = convert(schema[keyword]);
    for (const keyword of NESTING.list) {
      const branches = listOf(schema[keyword]);
      // Branches that a discriminator tells apart usually overlap, and `oneOf` would then refuse every value.
      const as = keyword === 'oneOf' && !schema.anyOf ? 'anyOf' : keyword;
      if (branches.length > 0) result[as] = branches.map(convert);
    }
    for (const keyword of ['properties', 'patternProperties']) {
      const members = Object.entries(objectOf(schema[keyword]));
      if (members.length > 0)
        result[keyword] = Object.fromEntries(members.map(([name, each]) => [name, convert(each)]));
    }
    return result;
  }
}
