// Relations between points and ranges. A point is treated as the closed range that holds only itself.
import { compare } from '../comparison.js';
import { FeelRange, type FeelValue } from '../values.js';
import { spend } from '../work.js';
import { type BuiltIn, define, kind } from './signature.js';

/** An excluded end lies just beside its value: after it (1) for a start, and before it (-1) for an end. */
interface End {
  /** Null is infinitely far, against the direction of `side`. */
  readonly value: FeelValue;
  readonly side: number;
}

interface Span {
  readonly start: End;
  readonly end: End;
}

type Relation = (a: Span, b: Span) => boolean;
type Shape = 'point' | 'range';

const RELATION_STEPS = 4;

const SHAPES = {
  point: kind<Span>('a point', (value) =>
    value === null || value instanceof FeelRange
      ? undefined
      : { start: { value, side: 0 }, end: { value, side: 0 } },
  ),
  range: kind<Span>('a range', (range) =>
    range instanceof FeelRange
      ? {
          start: { value: range.start, side: range.startIncluded ? 0 : 1 },
          end: { value: range.end, side: range.endIncluded ? 0 : -1 },
        }
      : undefined,
  ),
};

function order(a: End, b: End): number {
  if (a.value === null || b.value === null)
    return (b.value === null ? b.side : 0) - (a.value === null ? a.side : 0);
  return compare(a.value, b.value) || a.side - b.side;
}

const before: Relation = (a, b) => order(a.end, b.start) < 0;
const meets: Relation = (a, b) => a.end.side === 0 && order(a.end, b.start) === 0;
const overlaps: Relation = (a, b) => !before(a, b) && !before(b, a);
const overlapsBefore: Relation = (a, b) =>
  order(a.start, b.start) < 0 && !before(a, b) && order(a.end, b.end) <= 0;
const during: Relation = (a, b) => order(a.start, b.start) >= 0 && order(a.end, b.end) <= 0;
const starts: Relation = (a, b) => order(a.start, b.start) === 0 && order(a.end, b.end) <= 0;
const finishes: Relation = (a, b) => order(a.end, b.end) === 0 && order(a.start, b.start) >= 0;
const coincides: Relation = (a, b) => order(a.start, b.start) === 0 && order(a.end, b.end) === 0;

function overload(name: string, relation: Relation, first: Shape, second: Shape): BuiltIn {
  const [one, two] = first === second ? ['1', '2'] : ['', ''];
  return define(name, [SHAPES[first](first + one), SHAPES[second](second + two)], (a, b) => {
    spend(RELATION_STEPS);
    return compare(a.start.value ?? a.end.value, b.start.value ?? b.end.value) === null
      ? null
      : relation(a, b);
  });
}

/** Defines a relation and its converse, which takes the same arguments the other way round. */
function pair(name: string, converse: string, relation: Relation, ...shapes: [Shape, Shape][]): BuiltIn[] {
  return shapes.flatMap(([first, second]) => [
    overload(name, relation, first, second),
    overload(converse, (a, b) => relation(b, a), second, first),
  ]);
}

const RANGES: [Shape, Shape] = ['range', 'range'];
const POINT_AND_RANGE: [Shape, Shape] = ['point', 'range'];

export const RANGE_FUNCTIONS: readonly BuiltIn[] = [
  ...pair('before', 'after', before, RANGES, POINT_AND_RANGE, ['range', 'point'], ['point', 'point']),
  ...pair('meets', 'met by', meets, RANGES),
  ...pair('overlaps before', 'overlaps after', overlapsBefore, RANGES),
  ...pair('during', 'includes', during, RANGES, POINT_AND_RANGE),
  ...pair('starts', 'started by', starts, RANGES, POINT_AND_RANGE),
  ...pair('finishes', 'finished by', finishes, RANGES, POINT_AND_RANGE),
  overload('overlaps', overlaps, ...RANGES),
  overload('coincides', coincides, ...RANGES),
  overload('coincides', coincides, 'point', 'point'),
];
