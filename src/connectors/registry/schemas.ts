// JSON Schemas that tenants write. None may reach outside itself or hold up the node.
import { Ajv2020, type ErrorObject, type Options, type ValidateFunction } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { withTimeLimit } from '../../outbound/index.js';
import { type JsonSchema, messageOf, stringifyJson, type Value } from '../../protocol/index.js';
import { AGENT_LIMITS } from '../limits.js';
import { followPointer, isObject, listOf, objectOf } from './shape.js';

const SINGLE =
  'items contains additionalProperties propertyNames not if then else unevaluatedItems unevaluatedProperties';
/** The keywords that hold schemas, by how they hold them. */
export const NESTING = {
  single: SINGLE.split(' '),
  list: ['allOf', 'anyOf', 'oneOf', 'prefixItems'],
  named: ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'],
} as const;

/** RE2 takes linear time, whatever the pattern. */
function linearPattern(source: string): { test(text: string): boolean; toString(): string } {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (text) => compiled.matcher(text).find(), toString: () => source };
}

export function isUsablePattern(source: string): boolean {
  try {
    linearPattern(source);
    return true;
  } catch {
    return false;
  }
}

const OPTIONS: Options = { strict: false, validateFormats: false, logger: false, ownProperties: true };
let metaChecker: Ajv2020 | undefined;

function describe(errors: ErrorObject[] | null | undefined): string {
  // The last is the outermost, such as an `anyOf` after the failures of its branches.
  const { instancePath = '', message = 'does not fit', params = {} } = errors?.at(-1) ?? {};
  const { additionalProperty, allowedValues } = params as {
    additionalProperty?: string;
    allowedValues?: unknown[];
  };
  const detail = additionalProperty ?? allowedValues?.slice(0, 10).map(String).join(', ');
  return `${instancePath.slice(1).replaceAll('/', '.') || 'it'} ${message}${detail ? ` (${detail})` : ''}`;
}

function innerProblem(schema: unknown, root: JsonSchema): string | undefined {
  if (!isObject(schema)) return undefined;
  const { $ref, pattern, patternProperties } = schema;
  if (typeof $ref === 'string' && followPointer(root, $ref) === undefined)
    return `the reference ${$ref} leads to nothing inside the schema`;
  const patterns = [pattern, ...Object.keys(objectOf(patternProperties))];
  const unusable = patterns.find((each) => typeof each === 'string' && !isUsablePattern(each));
  if (unusable) return `the pattern ${unusable as string} is not valid, or looks around or back`;
  if (schema.$async) return '$async is not supported';
  const inner = [
    ...NESTING.single.map((keyword) => schema[keyword]),
    ...NESTING.list.flatMap((keyword) => listOf(schema[keyword])),
    ...NESTING.named.flatMap((keyword) => Object.values(objectOf(schema[keyword]))),
  ];
  for (const each of inner) {
    const problem = innerProblem(each, root);
    if (problem) return problem;
  }
  return undefined;
}

/** Whatever dialect it names, it is read as 2020-12. */
const inOwnDialect = (schema: JsonSchema): JsonSchema => ({ ...schema, $schema: undefined });

/** Why the schema cannot be used, if it cannot. It is not compiled, which would take far longer. */
export function problemOfSchema(schema: JsonSchema): string | undefined {
  const { schemaBytesMax } = AGENT_LIMITS;
  if (Buffer.byteLength(JSON.stringify(schema)) > schemaBytesMax)
    return `it is larger than ${schemaBytesMax} bytes`;
  metaChecker ??= new Ajv2020(OPTIONS);
  return metaChecker.validateSchema(inOwnDialect(schema)) === true
    ? innerProblem(schema, schema)
    : describe(metaChecker.errors?.slice(0, 1));
}

const validators = new WeakMap<JsonSchema, ValidateFunction>();

/** How the value fails the schema, if it does. It names members, and never quotes a value. */
export function misfitOf(schema: JsonSchema | undefined, value: Value): string | undefined {
  if (!schema) return undefined;
  try {
    // Each has its own compiler, so that no tenant's `$id` is known to another.
    const validate =
      validators.get(schema) ??
      new Ajv2020({
        ...OPTIONS,
        meta: false,
        validateSchema: false,
        inlineRefs: false,
        code: { regExp: Object.assign(linearPattern, { code: 'RE2' }) },
      }).compile(inOwnDialect(schema));
    validators.set(schema, validate);
    const json: unknown = JSON.parse(stringifyJson(value));
    // References that branch can make a check take exponential time.
    return withTimeLimit(AGENT_LIMITS.validationMsMax, () => validate(json))
      ? undefined
      : describe(validate.errors);
  } catch (error) {
    return `it could not be checked (${messageOf(error)})`;
  }
}
