// dmn-moddle describes DMN 1.3. This widens that description to 1.2 and to what 1.4 and 1.5 added.
import { createRequire } from 'node:module';
import type { Moddle } from 'dmn-moddle';

interface Property {
  readonly name: string;
  readonly type: string;
  readonly [trait: string]: unknown;
}

interface Type {
  readonly name: string;
  readonly superClass?: readonly string[];
  readonly properties?: readonly Property[];
}

const PREFIXES = {
  'http://www.omg.org/spec/DMN/20180521/MODEL/': 'dmn',
  'https://www.omg.org/spec/DMN/20211108/MODEL/': 'dmn',
  'https://www.omg.org/spec/DMN/20230324/MODEL/': 'dmn',
  'http://camunda.org/schema/zeebe/1.0': 'zeebe',
  'http://camunda.org/schema/1.0/dmn': 'camunda',
};

const element = (name: string, type: string): Property => ({ name, type, xml: { serialize: 'property' } });

function box(name: string, parts: string[], ...attributes: string[]): Type {
  const properties = [
    ...parts.map((part) => element(part, 'ChildExpression')),
    ...attributes.map((attribute) => ({ name: attribute, type: 'String', isAttr: true })),
  ];
  return { name, superClass: ['Expression'], properties };
}

const ADDED_TYPES: Type[] = [
  {
    name: 'ChildExpression',
    superClass: ['DMNElement'],
    properties: [
      { name: 'value', type: 'Expression' },
      { name: 'typeRef', type: 'String', isAttr: true },
    ],
  },
  box('Conditional', ['if', 'then', 'else']),
  box('Filter', ['in', 'match']),
  box('For', ['in', 'return'], 'iteratorVariable'),
  box('Some', ['in', 'satisfies'], 'iteratorVariable'),
  box('Every', ['in', 'satisfies'], 'iteratorVariable'),
];

const ADDED_PROPERTIES: Partial<Record<string, Property[]>> = {
  ItemDefinition: [element('typeConstraint', 'UnaryTests')],
  // The diagram lands here unchecked: it differs by version and by tool, and decides nothing.
  Definitions: [{ name: 'foreign', type: 'Element', isMany: true }],
};

function widen(type: Type): Type {
  const properties = (type.properties ?? [])
    .filter(({ name }) => name !== 'dmnDI')
    // The parser would let a second expression replace the first without a word.
    .map((property) => (property.type === 'Expression' ? { ...property, isMany: true } : property));
  return { ...type, properties: [...properties, ...(ADDED_PROPERTIES[type.name] ?? [])] };
}

async function load(): Promise<Moddle> {
  const { DmnModdle } = await import('dmn-moddle');
  const dmn = createRequire(import.meta.url)('dmn-moddle/resources/dmn/json/dmn13.json') as { types: Type[] };
  const packages: Record<string, unknown> = {
    dmn: { ...dmn, types: [...dmn.types, ...ADDED_TYPES].map(widen) },
  };
  // The diagram's packages cannot be left out, only replaced.
  for (const name of ['dc', 'di', 'dmndi', 'biodi']) {
    packages[name] = { name, prefix: `unused-${name}`, uri: `urn:unused:${name}`, types: [] };
  }
  return DmnModdle(packages, { nsMap: { ...PREFIXES } });
}

let moddle: Promise<Moddle> | undefined;

/** Loaded for the first DMN file, so that a process without decisions never pays for it. */
export function dmnParser(): Promise<Moddle> {
  return (moddle ??= load());
}
