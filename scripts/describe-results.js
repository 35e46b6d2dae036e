// Part of the build: writes the JSON Schema of each operation's result, from its type, for the OpenAPI document.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const entry = fileURLToPath(new URL('../src/protocol/operations.ts', import.meta.url));
const program = ts.createProgram([entry], {
  strict: true,
  module: ts.ModuleKind.NodeNext,
  lib: ['lib.es2023.d.ts'],
  types: [],
});
const checker = program.getTypeChecker();
const { TypeFlags } = ts;
const PLAIN = [
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BooleanLike, 'boolean'],
  [TypeFlags.Null, 'null'],
];

function describeUnion(types, around) {
  const members = types.filter(({ flags }) => !(flags & TypeFlags.Undefined));
  const texts = members.filter((type) => type.isStringLiteral());
  const others = members
    .filter((type) => !texts.includes(type))
    .map((type) => JSON.stringify(describe(type, around)));
  const anyOf = [...new Set(others)].map((text) => JSON.parse(text));
  if (texts.length > 0) anyOf.unshift({ type: 'string', enum: texts.map(({ value }) => value) });
  return anyOf.length === 1 ? anyOf[0] : { anyOf };
}

function describeObject(type, around) {
  const members = checker.getPropertiesOfType(type);
  const indexed = type.getStringIndexType();
  const describeMember = (member) => ({
    ...describe(checker.getTypeOfSymbol(member), around),
    description: ts.displayPartsToString(member.getDocumentationComment(checker)) || undefined,
  });
  return {
    type: 'object',
    properties: Object.fromEntries(members.map((member) => [member.name, describeMember(member)])),
    required: members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name),
    additionalProperties: indexed && describe(indexed, around),
  };
}

/** A variable's value, and a type inside itself, may be anything. */
function describe(type, around = []) {
  const isValue = type.isUnion() && type.types.some(({ flags }) => flags & TypeFlags.BigInt);
  if (isValue || around.includes(type) || type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
  if (type.isStringLiteral()) return { type: 'string', enum: [type.value] };
  if (type.isUnion()) return describeUnion(type.types, [...around, type]);
  const plain = PLAIN.find(([flag]) => type.flags & flag);
  if (plain) return { type: plain[1] };
  if (checker.isArrayLikeType(type))
    return { type: 'array', items: describe(type.getNumberIndexType(), around) };
  return describeObject(type, [...around, type]);
}

const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
const operations = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === 'Operations'));
const results = checker.getPropertiesOfType(operations).map((operation) => {
  const result = checker.getTypeOfSymbol(operation).getCallSignatures()[0].getReturnType();
  const present = result.getNonNullableType();
  const schema = present.flags & TypeFlags.Never ? undefined : describe(present);
  return [operation.name, { schema, isNullable: present !== result }];
});
writeFileSync(
  new URL('../dist/operation-results.json', import.meta.url),
  JSON.stringify(Object.fromEntries(results)),
);
