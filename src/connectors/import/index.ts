// Makes a tool agent from a file that describes a service. Nothing that the file refers to is fetched.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  type AgentDefinition,
  type AgentImport,
  type AgentImportOptions,
  type AgentOperation,
  type AgentSettings,
  messageOf,
  TidemillError,
} from '../../protocol/index.js';
import { decodeText } from '../decoding.js';
import { AGENT_LIMITS } from '../limits.js';
import { withSettings } from '../registry/agents.js';
import { checkSchemas, OPERATION } from '../registry/definition.js';
import { type Description, unreadable, Unsupported, type Warn } from './description.js';
import { readOpenApi } from './openapi.js';
import { readWsdl } from './wsdl.js';
import { parseYaml } from './yaml.js';

const WARNINGS_MAX = 100;
const WARNING_LENGTH_MAX = 500;

/** Without the code fence that it was copied with, or comments above JSON. Lines keep their numbers. */
function unwrapped(text: string): string {
  const fenced = /^\s*```\w*/.exec(text);
  const inner = fenced ? text.slice(fenced[0].length).trimEnd().replace(/```$/, '') : text;
  return inner.replace(/^(\/\/.*\r?\n)+/, (comments) => comments.replace(/.+/g, ''));
}

async function describe(document: string | Uint8Array, warn: Warn): Promise<Description> {
  const { documentBytesMax } = AGENT_LIMITS;
  if (Buffer.byteLength(document) > documentBytesMax)
    throw new TidemillError('PAYLOAD_TOO_LARGE', `The document is larger than ${documentBytesMax} bytes`);
  const decoded =
    typeof document === 'string' ? document.replace(/^\uFEFF/, '') : decodeText(Buffer.from(document));
  const source = unwrapped(decoded);
  const text = source.trim();
  if (text === '') throw unreadable('it is empty');
  if (text.startsWith('<')) return readWsdl(text, warn);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    // YAML also takes JSON with a trailing comma, but where both fail, JSON's reason says more.
    parsed = await parseYaml(source).catch((other: unknown) => {
      throw text.startsWith('{') ? unreadable(`it is not valid JSON: ${messageOf(error)}`) : other;
    });
  }
  return readOpenApi(parsed, warn);
}

/** In the form in which it would be stored. */
async function checked(operation: AgentOperation): Promise<AgentOperation> {
  const { data, error } = OPERATION.safeParse(operation);
  if (!data) throw new Unsupported(`${error.issues[0]?.path.join('.') ?? ''} is not valid`);
  await checkSchemas(data, data.name, true);
  return JSON.parse(JSON.stringify(data)) as AgentOperation;
}

async function readOperations(
  { operations: offered }: Description,
  wanted: readonly string[] | undefined,
  warn: Warn,
): Promise<AgentOperation[]> {
  const names = new Set(offered.map(({ name }) => name));
  const unknown = wanted?.find((name) => !names.has(name));
  if (unknown) throw new TidemillError('INVALID_ARGUMENT', `The document has no operation '${unknown}'`);
  const chosen = new Set(wanted ?? names);
  const operations: AgentOperation[] = [];
  let size = 0;
  for (const entry of offered.filter(({ name }) => chosen.has(name))) {
    try {
      operations.push(await checked(entry.read()));
      size += JSON.stringify(operations.at(-1)).length;
    } catch (error) {
      if (!(error instanceof Unsupported || error instanceof TidemillError || error instanceof RangeError))
        throw error;
      warn(`'${entry.name}' is left out: ${error.message}`);
    }
    if (size > AGENT_LIMITS.definitionBytesMax || operations.length > AGENT_LIMITS.operationsMax) {
      const some = [...chosen].slice(0, 10).join(', ');
      throw new TidemillError(
        'PAYLOAD_TOO_LARGE',
        `Its ${chosen.size} operations are more than one agent holds. Name those that you need, such as ${some}`,
      );
    }
    await nextTurn();
  }
  return operations;
}

/** An agent that exists keeps its settings, apart from those that are given. Its operations are replaced. */
export async function draftAgent(
  name: string,
  document: string | Uint8Array,
  { operations: wanted, ...settings }: Omit<AgentImportOptions, 'preview'>,
  old: AgentDefinition | undefined,
): Promise<Omit<AgentImport, 'isSaved'>> {
  const warnings = new Set<string>();
  const warn: Warn = (text) => {
    if (warnings.size < WARNINGS_MAX) warnings.add(text.slice(0, WARNING_LENGTH_MAX));
  };
  const found = await describe(document, warn);
  const operations = await readOperations(found, wanted, warn);
  if (operations.length === 0)
    throw unreadable(['it has no operation that can be called', ...warnings].slice(0, 4).join('. '));
  const before = new Map(old?.operations.map((operation) => [operation.name, operation]));
  const now = new Set(operations.map((operation) => operation.name));
  const prefix = name
    .replace(/[^a-z\d]+/gi, '_')
    .toUpperCase()
    .slice(0, 100);
  const base: AgentSettings = old ?? {
    description: found.description,
    address: found.address,
    authentication: settings.authentication ?? found.authenticationOf?.(prefix),
  };
  const { description, address = '', authentication, headers, timeoutMs, accessKeys = [] } = base;
  const keys = accessKeys.map((key) =>
    key.operations ? { ...key, operations: key.operations.filter((each) => now.has(each)) } : key,
  );
  const kept = {
    name,
    description,
    address,
    authentication,
    headers,
    timeoutMs,
    accessKeys: keys,
    operations,
  };
  const isChanged = (operation: AgentOperation): boolean =>
    before.has(operation.name) && !isDeepStrictEqual(before.get(operation.name), operation);
  return {
    format: found.format,
    agent: JSON.parse(JSON.stringify(withSettings(kept, settings))) as AgentDefinition,
    added: [...now].filter((each) => !before.has(each)),
    changed: operations.filter(isChanged).map((operation) => operation.name),
    removed: [...before.keys()].filter((each) => !now.has(each)),
    warnings: [...warnings],
  };
}
