// Puts a task on a sequence flow of a BPMN file.
import { child, children, parseBpmn, type XmlNode } from '../model/index.js';
import { type ModelChange, TidemillError } from '../protocol/index.js';
import type { DefinitionTable } from '../store/index.js';
import { type Box, makeRoom, type Point } from './make-room.js';

export type Insertion = Extract<ModelChange, { insert: unknown }>['insert'];

/** What each parsed element has as its `$model`. */
interface Moddle {
  create(type: string, properties?: object): XmlNode;
  toXML(root: XmlNode, options: { format: boolean }): Promise<{ xml: string }>;
}

/** Short enough for the ids that are made from it. */
const ID = /^[\p{L}_][\p{L}\p{N}_.-]{0,199}$/u;
const UNWRITABLE = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;
const JOINS = new Set(['bpmn:ParallelGateway', 'bpmn:InclusiveGateway', 'bpmn:ComplexGateway']);

const refusal = (reason: string): TidemillError =>
  new TidemillError('INVALID_ARGUMENT', `The step cannot be inserted: ${reason}`);

function checkInsertion({ id, name, jobType, assignee, candidateGroups = [] }: Insertion): void {
  if (!ID.test(id))
    throw refusal(
      "its id must begin with a letter or '_', and have up to 200 letters, digits, '_', '.' or '-'",
    );
  if (jobType !== undefined && (assignee !== undefined || candidateGroups.length > 0))
    throw refusal('with a job type it is a service task, which has no assignee or candidate groups');
  if (candidateGroups.some((group) => group.includes(',')))
    throw refusal('the name of a candidate group cannot have a comma');
  if ([name, jobType, assignee, ...candidateGroups].some((text) => UNWRITABLE.test(text ?? '')))
    throw refusal('its text has a control character, which XML cannot hold');
}

function append(owner: XmlNode, list: string, ...nodes: XmlNode[]): void {
  Object.assign(owner, { [list]: [...children(owner, list), ...nodes] });
}

/** Every element and flow of a process, at any depth. */
function elementsOf(process: XmlNode | undefined): XmlNode[] {
  const all = [...children(process, 'flowElements')];
  for (const node of all) for (const inner of children(node, 'flowElements')) all.push(inner);
  return all;
}

/** Every id in the file, the diagram's too. References are not enumerable, so the walk meets no cycle. */
function idsOf(root: XmlNode): Set<string | undefined> {
  const nodes = [root];
  for (const node of nodes) {
    for (const value of Object.values(node).flat())
      if (typeof value === 'object' && value !== null && '$type' in value) nodes.push(value as XmlNode);
  }
  return new Set(nodes.map(({ id }) => id));
}

function findFlow(elements: readonly XmlNode[], after: string): XmlNode {
  const named = elements.find(({ id }) => id === after);
  if (!named) throw refusal(`the process has no element or flow '${after}'`);
  const flows =
    named.$type === 'bpmn:SequenceFlow' ? [named] : elements.filter((node) => node.sourceRef === named);
  const [flow] = flows;
  if (!flow) throw refusal(`no flow leaves '${after}'`);
  if (flows.length > 1) {
    const ids = flows.map(({ id = '' }) => `'${id}'`).join(', ');
    throw refusal(`${flows.length} flows leave '${after}', so name one of them: ${ids}`);
  }
  if (child(flow, 'sourceRef')?.$type === 'bpmn:EventBasedGateway')
    throw refusal('only events can follow an event-based gateway, so insert it after the event');
  return flow;
}

function createTask(moddle: Moddle, { id, name, jobType, assignee, candidateGroups }: Insertion): XmlNode {
  const groups = candidateGroups?.join(',') || undefined;
  const values =
    jobType === undefined
      ? [moddle.create('zeebe:UserTask')]
      : [moddle.create('zeebe:TaskDefinition', { type: jobType })];
  if (assignee ?? groups)
    values.push(moddle.create('zeebe:AssignmentDefinition', { assignee, candidateGroups: groups }));
  const extensionElements = moddle.create('bpmn:ExtensionElements', { values });
  return moddle.create(jobType === undefined ? 'bpmn:UserTask' : 'bpmn:ServiceTask', {
    id,
    name,
    extensionElements,
  });
}

function joinLanes(scope: XmlNode, neighbour: XmlNode | undefined, task: XmlNode): void {
  const laneSets = [...children(scope, 'laneSets')];
  for (const laneSet of laneSets) {
    for (const lane of children(laneSet, 'lanes')) {
      if (children(lane, 'flowNodeRef').some((node) => node === neighbour)) append(lane, 'flowNodeRef', task);
      if (lane.childLaneSet) laneSets.push(lane.childLaneSet as XmlNode);
    }
  }
}

interface Split {
  readonly first: XmlNode;
  readonly task: XmlNode;
  readonly second: XmlNode;
}

function draw(
  moddle: Moddle,
  plane: XmlNode,
  { first, task, second }: Split,
  freeId: (wish: string) => string,
): void {
  const drawn = children(plane, 'planeElement');
  const edge = drawn.find(({ bpmnElement }) => bpmnElement === first);
  const pointsOf = (node: XmlNode | undefined): Point[] => (node?.waypoint as Point[] | undefined) ?? [];
  const boxOf = (node: XmlNode | undefined): Box | never[] => (node?.bounds as Box | undefined) ?? [];
  const room = makeRoom(pointsOf(edge), {
    shapes: drawn.flatMap(boxOf),
    labels: drawn.flatMap((node) => boxOf(child(node, 'label'))),
    points: drawn.flatMap(pointsOf),
  });
  if (!edge || !room) return;
  const waypoints = (points: Point[]): XmlNode[] =>
    points.map(({ x, y }) => moddle.create('dc:Point', { x, y }));
  Object.assign(edge, { waypoint: waypoints(room.into) });
  const drawing = (type: string, bpmnElement: XmlNode, more: object): XmlNode =>
    moddle.create(type, { id: freeId(`${bpmnElement.id ?? ''}_di`), bpmnElement, ...more });
  append(
    plane,
    'planeElement',
    drawing('bpmndi:BPMNShape', task, { bounds: moddle.create('dc:Bounds', room.box) }),
    drawing('bpmndi:BPMNEdge', second, { waypoint: waypoints(room.outOf) }),
  );
}

/** Gives the changed file. The same file and insertion always give the same text. */
export async function insertStep(
  { id: processId, resource_name: file, source }: Pick<DefinitionTable, 'id' | 'resource_name' | 'source'>,
  insertion: Insertion,
): Promise<string> {
  checkInsertion(insertion);
  const { root } = await parseBpmn(file, source);
  const moddle = root.$model as Moddle;
  const taken = idsOf(root);
  if (taken.has(insertion.id)) throw refusal(`the id '${insertion.id}' is in use`);
  taken.add(insertion.id);
  const freeId = (wish: string): string => {
    let id = wish;
    for (let count = 2; taken.has(id); count++) id = `${wish}_${count}`;
    taken.add(id);
    return id;
  };

  const elements = elementsOf(children(root, 'rootElements').find(({ id }) => id === processId));
  // The flow itself becomes the first half, and so keeps its condition, its turn and its being the default.
  const first = findFlow(elements, insertion.after);
  const [scope, target] = [first.$parent as XmlNode, first.targetRef as XmlNode];
  const task = createTask(moddle, insertion);
  // Tokens wait at a join under the id of the flow that they came by, so there the second half keeps the id.
  const entersJoin =
    JOINS.has(target.$type) && elements.filter((node) => node.targetRef === target).length > 1;
  const [firstId, secondId] = entersJoin
    ? [freeId(`${insertion.id}_in`), first.id]
    : [first.id, freeId(`${insertion.id}_out`)];
  const second = moddle.create('bpmn:SequenceFlow', { id: secondId, sourceRef: task, targetRef: target });
  Object.assign(first, { id: firstId, targetRef: task });
  Object.assign(task, { incoming: [first], outgoing: [second] });
  Object.assign(target, {
    incoming: children(target, 'incoming').map((flow) => (flow === first ? second : flow)),
  });
  append(scope, 'flowElements', task, second);
  joinLanes(scope, child(first, 'sourceRef'), task);
  for (const diagram of children(root, 'diagrams')) {
    const plane = child(diagram, 'plane');
    if (plane) draw(moddle, plane, { first, task, second }, freeId);
  }
  return (await moddle.toXML(root, { format: true })).xml;
}
