// Right-angled lines between shapes, around those that are in the way.
import type { Node } from '../draft.js';
import type { Edge } from '../resolve.js';

export type Point = readonly [x: number, y: number];

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A shape, and the cell around it. The gaps between cells are free of shapes. */
export interface Place {
  readonly box: Box;
  readonly cell: Box;
}

export const COLUMN_GAP = 60;
export const ROW_GAP = 80;
const TRACK_COUNT = 4;
const TRACK_GAP = 8;

function portsOf({ x, y, width, height }: Box): Record<'left' | 'right' | 'top' | 'bottom', Point> {
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  return {
    left: [x, middleY],
    right: [x + width, middleY],
    top: [middleX, y],
    bottom: [middleX, y + height],
  };
}

function segmentsOf(points: readonly Point[]): [Point, Point][] {
  return points.slice(1).map((point, index) => [points[index] ?? point, point]);
}

function crosses([[x1, y1], [x2, y2]]: [Point, Point], { x, y, width, height }: Box): boolean {
  return (
    Math.max(x1, x2) > x &&
    Math.min(x1, x2) < x + width &&
    Math.max(y1, y2) > y &&
    Math.min(y1, y2) < y + height
  );
}

/** Drops points that are no corner. */
function simplify(points: readonly Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    const [before, last] = [kept.at(-2), kept.at(-1)];
    if (before && last && [0, 1].some((axis) => before[axis] === last[axis] && last[axis] === point[axis]))
      kept.pop();
    kept.push(point);
  }
  return kept;
}

export class Router {
  private readonly boxes: Box[];
  /** How many lines run in the gap under each row, by the row's lower edge. */
  private readonly tracks = new Map<number, number>();

  constructor(private readonly places: ReadonlyMap<Node, Place>) {
    this.boxes = [...places.values()].map(({ box }) => box);
  }

  route({ source, target }: Edge): Point[] {
    const [from, to] = [this.places.get(source), this.places.get(target)];
    if (!from || !to) throw new Error(`'${source.id}' and '${target.id}' were not laid out together`);
    return simplify(this.direct(source, from, target, to) ?? this.detour(source, from, to));
  }

  private isFree(points: readonly Point[]): boolean {
    return segmentsOf(points).every((segment) => !this.boxes.some((box) => crosses(segment, box)));
  }

  /** A forward line with at most two corners. */
  private direct(source: Node, from: Place, target: Node, to: Place): Point[] | undefined {
    if (to.cell.x <= from.cell.x) return undefined;
    const [start, end] = [portsOf(from.box), portsOf(to.box)];
    const ways: Point[][] = [];
    if ((source.isGateway || source.host) && to.cell.y > from.cell.y)
      ways.push([start.bottom, [start.bottom[0], end.left[1]], end.left]);
    if (!source.host) {
      if (target.isGateway && to.cell.y < from.cell.y)
        ways.push([start.right, [end.bottom[0], start.right[1]], end.bottom]);
      for (const x of [to.cell.x - COLUMN_GAP / 2, from.cell.x + from.cell.width + COLUMN_GAP / 2])
        ways.push([start.right, [x, start.right[1]], [x, end.left[1]], end.left]);
    }
    return ways.find((way) => this.isFree(way));
  }

  /** Along the gap under the source's row. The last way keeps to gaps, so it is always free. */
  private detour(source: Node, from: Place, to: Place): Point[] {
    const [start, end] = [portsOf(from.box), portsOf(to.box)];
    const floor = from.cell.y + from.cell.height;
    const count = this.tracks.get(floor) ?? 0;
    this.tracks.set(floor, count + 1);
    const shift = (count % TRACK_COUNT) * TRACK_GAP;
    const y = floor + ROW_GAP / 2 + shift;
    const [right, left] = [from.cell.x + from.cell.width + 12 + shift, to.cell.x - 20 - shift];

    const down: Point[] = [start.bottom, [start.bottom[0], y]];
    const leavesDown = source.host !== undefined || (from !== to && this.isFree(down));
    const exit: Point[] = leavesDown ? down : [start.right, [right, start.right[1]], [right, y]];
    const port = to.cell.y > from.cell.y ? end.top : end.bottom;
    const entry: Point[] = [[port[0], y], port];
    const doublesBack = leavesDown && port === end.bottom && port[0] === start.bottom[0];
    if (!doublesBack && this.isFree(entry)) return [...exit, ...entry];
    return [...exit, [left, y], [left, end.left[1]], end.left];
  }
}
