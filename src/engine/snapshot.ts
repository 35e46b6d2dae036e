// An instance's state as bytes, which spares folding a long history. It is only a cache: the history is whole,
// so a snapshot of another version is ignored.
import type { Element } from '../model/index.js';
import { decode, encode, type Value } from '../protocol/index.js';
import type { DefinitionLookup } from './apply.js';
import { Incident, Instance, type Item, Job, Timer, Token } from './state.js';

const VERSION = 1;

type Fields = Record<string, unknown>;

export interface Snapshot {
  readonly version: number;
  readonly definitionKeys: number[];
  readonly instance: Fields;
  /** In order of creation, so an item follows those that it refers to. */
  readonly items: [kind: 'token' | 'job' | 'timer' | 'incident', fields: Fields][];
}

function flatten(item: Item): Snapshot['items'][number] {
  if (!(item instanceof Token)) {
    const kind = item instanceof Job ? 'job' : item instanceof Timer ? 'timer' : 'incident';
    return [kind, Object.assign<Fields, object, Fields>({}, item, { token: item.token.id })];
  }
  const {
    element,
    parent,
    definition,
    variables,
    joins,
    job,
    timers,
    incident,
    lastChild,
    older,
    younger,
    ...plain
  } = item;
  const links = { element: element.index, parent: parent?.id, definition: definition.key };
  return [
    'token',
    { ...plain, ...links, variables: variables && [...variables], joins: joins && [...joins] },
  ];
}

export function writeSnapshot(instance: Instance): Uint8Array {
  const { items, root, ...plain } = instance;
  const all = [...items.values()];
  const definitionKeys = new Set(all.flatMap((item) => (item instanceof Token ? [item.definition.key] : [])));
  const snapshot: Snapshot = {
    version: VERSION,
    definitionKeys: [...definitionKeys],
    instance: plain,
    items: all.map(flatten),
  };
  return Buffer.from(encode(snapshot));
}

export function readSnapshot(bytes: Uint8Array): Snapshot | undefined {
  const snapshot = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()) as Snapshot;
  return snapshot.version === VERSION ? snapshot : undefined;
}

function restoreToken(instance: Instance, fields: Fields, definitions: DefinitionLookup): Token {
  const { element, parent, definition: key, variables, joins, ...plain } = fields;
  const definition = definitions.get(key as number);
  const token = new Token(
    fields.id as number,
    definition.process.elements[element as number] as Element,
    instance.items.get(parent as number) as Token | undefined,
    definition,
  );
  if (variables) token.variables = new Map(variables as [string, Value][]);
  if (joins) token.joins = new Map(joins as [number, number][]);
  return Object.assign(token, plain);
}

export function restoreSnapshot(id: number, snapshot: Snapshot, definitions: DefinitionLookup): Instance {
  const instance = Object.assign(new Instance(id), snapshot.instance);
  for (const [kind, fields] of snapshot.items) {
    const token = instance.items.get(fields.token as number) as Token;
    const plain = { ...fields, token };
    let item: Item;
    if (kind === 'token') item = restoreToken(instance, fields, definitions);
    else if (kind === 'job') item = token.job = Object.assign(new Job(0, token, '', 0), plain);
    else if (kind === 'timer')
      (token.timers ??= []).push((item = Object.assign(new Timer(0, token, 0), plain)));
    else
      item = token.incident = Object.assign(
        new Incident(0, token, 'UNKNOWN', '', 'job', undefined, 0),
        plain,
      );
    instance.items.set(item.id, item);
  }
  instance.root = instance.items.get(0) as Token;
  return instance;
}
