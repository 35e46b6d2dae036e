import { children, type XmlNode } from '../../model/index.js';
import { addToOrder, type Parts } from './part.js';
import { cutIntoParts, isA, setLayout } from './xml-parts.js';

const TABLE_PARTS = new Set(['rule', 'input', 'output']);
const PART_TYPES = [
  'DRGElement',
  'ItemDefinition',
  'Artifact',
  'DecisionRule',
  'InputClause',
  'OutputClause',
];

const named = (nodes: readonly XmlNode[], name: string): XmlNode[] =>
  nodes.filter(({ $type }) => $type.endsWith(`:${name}`));

export async function dmnParts(file: string, source: string): Promise<Parts> {
  const { root } = await (await import('../../dmn/index.js')).parseDmn(file, source);
  const parts = cutIntoParts(file, [root], {
    isPart: (node) => PART_TYPES.some((type) => isA(node, `dmn:${type}`)),
    ignored: new Set(['foreign', 'exporter', 'exporterVersion']),
    byTag: new Set(['decisionLogic']),
    complete(part, _node, parent) {
      if (parent && TABLE_PARTS.has(part.type)) addToOrder(parent, `order of ${part.type}s`, part.id);
    },
  });
  // The parser leaves the diagram as plain elements.
  const inside = (node: XmlNode): XmlNode[] => children(node, '$children');
  for (const drawn of named(children(root, 'foreign'), 'DMNDI').flatMap(inside).flatMap(inside)) {
    setLayout(
      parts.get(String(drawn.dmnElementRef)),
      named(inside(drawn), 'Bounds')[0],
      named(inside(drawn), 'waypoint'),
    );
  }
  return parts;
}
