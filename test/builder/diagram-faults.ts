// Reads a file's diagram back with the modellers' parser, and says what is wrong with it.
import { child, children, parseBpmn, type XmlNode } from '../../src/model/xml.js';

type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const holds = (box: Box, { x, y }: Point) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
const touches = (box: Box, point: Point) =>
  holds(box, point) && !overlap(box, { ...point, width: 0, height: 0 });

function scopeFaults(scope: XmlNode, drawn: Map<unknown, XmlNode>): string[] {
  const boxOf = (node: unknown) => drawn.get(node)?.bounds as Box;
  const all = [...children(scope, 'flowElements'), ...children(scope, 'artifacts')];
  const missing = all.filter((node) => !drawn.has(node));
  if (missing.length > 0) return missing.map(({ id }) => `${id} is not drawn`);
  const faults: string[] = [];
  const shapes = all.filter((node) => !node.sourceRef);
  const frame = drawn.has(scope) ? boxOf(scope) : { x: 0, y: 0, width: Infinity, height: Infinity };

  for (const [index, shape] of shapes.entries()) {
    const box = boxOf(shape);
    if (!holds(frame, box) || !holds(frame, { x: box.x + box.width, y: box.y + box.height }))
      faults.push(`${shape.id} sticks out of ${scope.id}`);
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (shape.attachedToRef && !touches(boxOf(shape.attachedToRef), centre))
      faults.push(`${shape.id} is not on the edge of its activity`);
    for (const other of shapes.slice(0, index)) {
      if (shape.attachedToRef !== other && overlap(box, boxOf(other)))
        faults.push(`${shape.id} overlaps ${other.id}`);
    }
    if (!shape.flowElements) continue;
    if (!drawn.get(shape)?.isExpanded) faults.push(`${shape.id} is collapsed`);
    faults.push(...scopeFaults(shape, drawn));
  }

  for (const flow of all.filter((node) => node.sourceRef)) {
    const points = drawn.get(flow)?.waypoint as Point[];
    if (!touches(boxOf(flow.sourceRef), points[0]!)) faults.push(`${flow.id} misses its source`);
    if (!touches(boxOf(flow.targetRef), points.at(-1)!)) faults.push(`${flow.id} misses its target`);
    if (!points.every((point) => holds(frame, point))) faults.push(`${flow.id} leaves ${scope.id}`);
    for (const [index, b] of points.slice(1).entries()) {
      const a = points[index]!;
      const [width, height] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
      if (width > 0 === height > 0) faults.push(`${flow.id} has a slanted or empty segment`);
      const segment = { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width, height };
      for (const shape of shapes)
        if (overlap(segment, boxOf(shape))) faults.push(`${flow.id} crosses ${shape.id}`);
    }
  }
  return faults;
}

export async function diagramFaults(content: string): Promise<string[]> {
  const { root } = await parseBpmn('test.bpmn', content);
  const plane = child(children(root, 'diagrams')[0], 'plane');
  const drawn = new Map(children(plane, 'planeElement').map((shape) => [shape.bpmnElement, shape]));
  const ids = [...content.matchAll(/ id="([^"]*)"/g)].map(([, id]) => id);
  if (new Set(ids).size < ids.length) return ['an id is used twice'];
  return scopeFaults(child(plane, 'bpmnElement')!, drawn);
}
