// Compiles the decisions, knowledge models and input data of a file, and links them.
import type { EvaluatedDecision } from '../protocol/index.js';
import { Compiler } from './boxes.js';
import type { GraphElement } from './evaluation.js';
import { NOTHING, type Reader } from './reader.js';
import { readRequirements } from './requirements.js';
import type { Logic } from './scope.js';
import { TypeChecks } from './type-checks.js';
import { child, children, type DmnNode, tagOf, text } from './xml.js';

const DECISION_TYPES = new Map<string | undefined, EvaluatedDecision['decisionType']>([
  ['dmn:DecisionTable', 'DECISION_TABLE'],
  ['dmn:LiteralExpression', 'LITERAL_EXPRESSION'],
  ['dmn:Context', 'CONTEXT'],
  ['dmn:Invocation', 'INVOCATION'],
  ['dmn:List', 'LIST'],
  ['dmn:Relation', 'RELATION'],
]);

const isDecision = (node: DmnNode): boolean => node.$type === 'dmn:Decision';
const isKnowledge = (node: DmnNode): boolean => node.$type === 'dmn:BusinessKnowledgeModel';

/** Input data without a variable is only a shape in the diagram, and its name only a caption. */
function variableOf(node: DmnNode): string | undefined {
  return text(child(node, 'variable'), 'name') ?? (isKnowledge(node) ? text(node, 'name') : undefined);
}

/** A variable's name wins over the id of another element. */
function visibleTo(node: DmnNode, required: readonly DmnNode[], reader: Reader): Map<string, DmnNode> {
  const byVariable = new Map<string, DmnNode>();
  for (const source of required) {
    const name = variableOf(source);
    if (name === undefined) continue;
    const rival = byVariable.get(name);
    // Input data of one name are the same variable, drawn twice.
    if (rival && (rival.$type !== 'dmn:InputData' || source.$type !== 'dmn:InputData')) {
      const both = `'${rival.id ?? ''}' and '${source.id ?? ''}'`;
      reader.report('invalid', node, `it requires ${both}, which both give the variable '${name}'`);
    }
    byVariable.set(name, source);
  }
  // A knowledge model may call itself.
  const byId = [...(isKnowledge(node) ? [node] : []), ...required].filter(
    (source) => isDecision(source) || isKnowledge(source),
  );
  const own = isKnowledge(node) ? variableOf(node) : undefined;
  return new Map([
    ...byId.map((source) => [source.id ?? '', source] as const),
    ...(own === undefined ? [] : [[own, node] as const]),
    ...byVariable,
  ]);
}

function compileLogic(node: DmnNode, compiler: Compiler): Logic {
  const { reader, types } = compiler;
  const variable = child(node, 'variable');
  const name = variableOf(node) ?? node.id ?? '';
  switch (node.$type) {
    case 'dmn:Decision':
      return types.checked(
        variable,
        'the result',
        compiler.only(node, 'decisionLogic', 'the decision logic'),
      );
    case 'dmn:InputData':
      return variable
        ? types.checked(variable, `the input data '${name}'`, (scope) => scope.lookup(name) ?? null)
        : NOTHING;
    case 'dmn:BusinessKnowledgeModel': {
      const logic = child(node, 'encapsulatedLogic');
      if (logic) return compiler.box(logic, `the knowledge model '${name}'`);
      reader.report('invalid', node, 'the knowledge model has no encapsulatedLogic');
      return NOTHING;
    }
    case 'dmn:KnowledgeSource':
      return NOTHING;
    default:
      reader.report('unsupported', node, `<${tagOf(node)}> is not supported`);
      return NOTHING;
  }
}

export function compileElements(root: DmnNode, reader: Reader): Map<DmnNode, GraphElement> {
  const types = new TypeChecks(reader, root);
  const compiled = [...readRequirements(root, reader)].map(([node, required]) => {
    const visible = visibleTo(node, required, reader);
    const knowledge = new Map([...visible].filter(([, source]) => isKnowledge(source)));
    const kind = children(node, 'decisionLogic')[0]?.$type;
    const element: GraphElement = {
      id: node.id ?? '',
      name: text(node, 'name') ?? node.id ?? '',
      decisionType: isDecision(node) ? (DECISION_TYPES.get(kind) ?? 'UNKNOWN') : undefined,
      requires: [],
      visible: new Map(),
      logic: compileLogic(node, new Compiler(reader, types, knowledge)),
    };
    return { node, required, visible, element };
  });
  const elements = new Map(compiled.map(({ node, element }) => [node, element]));
  for (const { required, visible, element } of compiled) {
    for (const source of required) element.requires.push(elements.get(source) as GraphElement);
    for (const [name, source] of visible) element.visible.set(name, elements.get(source) as GraphElement);
  }
  return elements;
}
