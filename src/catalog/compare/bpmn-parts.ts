import { child, children, parseBpmn, type XmlNode } from '../../model/index.js';
import { addToOrder, type Parts } from './part.js';
import { cutIntoParts, isA, setLayout } from './xml-parts.js';

const PART_TYPES = ['FlowElement', 'Artifact', 'Participant', 'MessageFlow', 'Lane', 'DataAssociation'];

export async function bpmnParts(file: string, source: string): Promise<Parts> {
  const { root } = await parseBpmn(file, source);
  const lanes: XmlNode[] = [];
  const flows: XmlNode[] = [];
  const parts = cutIntoParts(file, children(root, 'rootElements'), {
    isPart: (node) => PART_TYPES.some((type) => isA(node, `bpmn:${type}`)),
    ignored: new Set(['incoming', 'outgoing', 'flowNodeRef']),
    byTag: new Set(['eventDefinitions', 'loopCharacteristics']),
    complete(_part, node) {
      // An inner lane is complete before the one around it, and is the one to name.
      if (node.$type === 'bpmn:Lane') lanes.unshift(node);
      if (node.$type === 'bpmn:SequenceFlow') flows.push(node);
    },
  });
  for (const lane of lanes) {
    for (const { id = '' } of children(lane, 'flowNodeRef'))
      parts.get(id)?.properties.set('lane', lane.id ?? '');
  }
  for (const flow of flows) {
    // The first condition that holds wins.
    const gateway = parts.get(child(flow, 'sourceRef')?.id ?? '');
    if (gateway?.type === 'exclusiveGateway' && flow.conditionExpression)
      addToOrder(gateway, 'order of conditions', flow.id ?? '');
  }
  for (const diagram of children(root, 'diagrams')) {
    for (const drawn of children(child(diagram, 'plane'), 'planeElement')) {
      const part = parts.get(child(drawn, 'bpmnElement')?.id ?? '');
      setLayout(part, child(drawn, 'bounds'), children(drawn, 'waypoint'));
      const { x, y } = child(child(drawn, 'label'), 'bounds') ?? { x: null, y: null };
      if (part) part.looks = JSON.stringify([x, y, drawn.isExpanded === true]);
    }
  }
  return parts;
}
