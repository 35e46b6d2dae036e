// The BPMN file of a draft.
import type { Node } from './draft.js';
import { diagramTag } from './layout/diagram.js';
import { groupBy } from './layout/grid.js';
import { type Edge, type Graph, resolve } from './resolve.js';
import { expressionTag, optionalTag, serialize, tag, type Tag } from './xml.js';

const NAMESPACES = {
  'xmlns:bpmn': 'http://www.omg.org/spec/BPMN/20100524/MODEL',
  'xmlns:bpmndi': 'http://www.omg.org/spec/BPMN/20100524/DI',
  'xmlns:dc': 'http://www.omg.org/spec/DD/20100524/DC',
  'xmlns:di': 'http://www.omg.org/spec/DD/20100524/DI',
  'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
  'xmlns:zeebe': 'http://camunda.org/schema/zeebe/1.0',
  'xmlns:tidemill': 'urn:tidemill:bpmn:1',
  'xmlns:modeler': 'http://camunda.org/schema/modeler/1.0',
};

function edgeTag({ id, name, source, target, condition, isAssociation }: Edge): Tag {
  const ends = { sourceRef: source, targetRef: target };
  return isAssociation
    ? tag('bpmn:association', { id, associationDirection: 'One', ...ends })
    : tag('bpmn:sequenceFlow', { id, name, ...ends }, [expressionTag('bpmn:conditionExpression', condition)]);
}

/** The children are in the order that BPMN's schema demands. */
function nodeTag(
  node: Node,
  graph: Graph,
  incoming: readonly Edge[] = [],
  outgoing: readonly Edge[] = [],
): Tag {
  const edges = graph.edges.get(node) ?? [];
  const flows = edges.filter(({ isAssociation }) => !isAssociation);
  const into = groupBy(flows, ({ target }) => target);
  const outOf = groupBy(flows, ({ source }) => source);
  const attributes = {
    id: node.id,
    ...node.attributes,
    default: outgoing.find(({ isDefault }) => isDefault),
  };
  return tag(`bpmn:${node.type}`, attributes, [
    node.documentation,
    optionalTag('bpmn:extensionElements', {}, [...node.extensions, ...(node.scope ? [] : node.draft.forms)]),
    ...incoming.map(({ id }) => tag('bpmn:incoming', {}, id)),
    ...outgoing.map(({ id }) => tag('bpmn:outgoing', {}, id)),
    ...node.details,
    ...node.nodes.map((child) => nodeTag(child, graph, into.get(child), outOf.get(child))),
    ...flows.map(edgeTag),
    ...edges.filter(({ isAssociation }) => isAssociation).map(edgeTag),
    node.completionCondition,
  ]);
}

export function writeDocument(process: Node): string {
  const graph = resolve(process);
  const attributes = {
    ...NAMESPACES,
    id: graph.freshId(`${process.id}_definitions`),
    targetNamespace: 'http://bpmn.io/schema/bpmn',
    // Tells a modeller to offer the `zeebe:` properties.
    'modeler:executionPlatform': 'Camunda Cloud',
    'modeler:executionPlatformVersion': '8.9.0',
  };
  const definitions = tag('bpmn:definitions', attributes, [
    nodeTag(process, graph),
    ...[...process.draft.roots.values()].map((root) => root.tag),
    diagramTag(process, graph),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${serialize(definitions)}`;
}
