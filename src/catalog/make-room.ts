// Opens a gap across a diagram for one more task, as a modeller's space tool does.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  readonly shapes: readonly Box[];
  readonly labels: readonly Box[];
  /** Of every edge, the one that gets the task too. */
  readonly points: readonly Point[];
}

export interface Room {
  readonly box: Box;
  readonly into: Point[];
  readonly outOf: Point[];
}

const TASK = { width: 100, height: 80 };
const MARGIN = 25;
const CUTS_TRIED = 16;
const ACROSS = { along: 'x', size: 'width', aside: 'y', breadth: 'height' } as const;
const DOWN = { along: 'y', size: 'height', aside: 'x', breadth: 'width' } as const;

/** The longest stretch that runs across, since most diagrams do, or else the longest that runs down. */
function chooseSegment(
  path: readonly Point[],
): { index: number; axis: typeof ACROSS | typeof DOWN } | undefined {
  const segments = path.slice(1).map((to, index) => {
    const from = path[index] as Point;
    return { index, x: Math.abs(to.x - from.x), y: Math.abs(to.y - from.y) };
  });
  const [across] = segments.filter(({ x, y }) => x > y).sort((a, b) => b.x - a.x);
  const [down] = segments.filter(({ y }) => y > 0).sort((a, b) => b.y - a.y);
  if (across) return { index: across.index, axis: ACROSS };
  return down && { index: down.index, axis: DOWN };
}

/** Moves what lies beyond the gap and stretches what spans it, in place. A path without length gets no room. */
export function makeRoom(path: readonly Point[], { shapes, labels, points }: Drawing): Room | undefined {
  const segment = chooseSegment(path);
  if (!segment) return undefined;
  const { along, size, aside, breadth } = segment.axis;
  const [from, to] = [{ ...path[segment.index] }, { ...path[segment.index + 1] }] as [Point, Point];
  const spans = (box: Box, at: number): boolean => box[along] <= at && at < box[along] + box[size];

  // Pools and sub-processes must stretch. Cutting the fewest shapes spares the others where that is possible.
  const [{ share, cut }] = Array.from({ length: CUTS_TRIED - 1 }, (_, step) => {
    const share = (step + 1) / CUTS_TRIED;
    const cut = from[along] + (to[along] - from[along]) * share;
    return { share, cut, cost: shapes.filter((box) => spans(box, cut)).length + Math.abs(share - 0.5) };
  }).sort((a, b) => a.cost - b.cost) as [{ share: number; cut: number; cost: number }];

  const gap = TASK[size] + 2 * MARGIN;
  for (const box of shapes) {
    if (spans(box, cut)) box[size] += gap;
    else if (box[along] > cut) box[along] += gap;
  }
  for (const label of labels) if (label[along] + label[size] / 2 > cut) label[along] += gap;
  for (const point of points) if (point[along] > cut) point[along] += gap;

  const middle = Math.round(from[aside] + (to[aside] - from[aside]) * share);
  const pointAt = (at: number, beside = middle): Point =>
    along === 'x' ? { x: at, y: beside } : { x: beside, y: at };
  const near = Math.round(cut) + MARGIN;
  const sides = [pointAt(near), pointAt(near + TASK[size])];
  const [entry, exit] = (from[along] < to[along] ? sides : sides.reverse()) as [Point, Point];
  return {
    box: { ...pointAt(near, middle - TASK[breadth] / 2), ...TASK },
    into: [...path.slice(0, segment.index + 1), entry],
    outOf: [exit, ...path.slice(segment.index + 1)],
  };
}
