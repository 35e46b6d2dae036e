import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineProcess, type Path } from '../../src/builder/index.js';
import { diagramFaults } from './diagram-faults.js';
import { compiled } from './support.js';

/** A process whose shape is spelled by `choices`: branches, boundaries, nesting and jumps in any direction. */
function modelOf(choices: number[]) {
  let count = 0;
  const id = () => `e${count++}`;
  const pick = (range: number) => (choices.pop() ?? 0) % range;
  type Any<Next = unknown> = Path<'process' | 'subProcess', Next>;

  function close<Next>(path: Any<Next>, targets: string[]): Next {
    return targets.length > 0 && pick(2) ? path.goto(targets[pick(targets.length)]!) : path.end();
  }

  function fill<P extends Any>(path: P, targets: string[], depth: number): P {
    for (let steps = depth > 3 ? 0 : pick(4); steps > 0; steps--) {
      const own = id();
      const kind = pick(4);
      targets.push(own);
      if (kind === 0) {
        path.exclusiveGateway(own, (choice) => {
          for (let more = pick(4); more > 0; more--)
            choice.when('=a', (a) =>
              pick(2) ? fill(a, targets, depth + 1) : close(fill(a, targets, depth + 1), targets),
            );
          return choice.otherwise((b) => fill(b, targets, depth + 1));
        });
        continue;
      }
      const activity =
        kind === 1 ? path.subProcess(own, (body) => fill(body.start(), [], depth + 1).end()) : path.task(own);
      for (let more = pick(7) - 3; more > 0; more--)
        activity.boundary(id(), { signal: id() }, (side) => close(fill(side, targets, depth + 1), targets));
      if (pick(6) === 1) activity.compensateWith((undo) => undo.task(id()));
    }
    return path;
  }

  const targets: string[] = [];
  const builder = fill(defineProcess('p').start().task('first'), targets, 0).end();
  if (pick(2)) close(builder.start({ signal: 'other' }), targets);
  if (pick(2)) builder.eventSubProcess(id(), (body) => body.start({ error: true }).end());
  return builder;
}

test('in random models every element is drawn, nothing overlaps, and no line crosses a shape', async () => {
  const choices = fc.array(fc.nat(839), { maxLength: 300, size: 'max' });
  await fc.assert(
    fc.asyncProperty(choices, async (list) => void (await compiled(modelOf([...list])))),
    { numRuns: 300 },
  );
});

test('the check notices a shape that was moved', async () => {
  const { content } = defineProcess('p').start().task('a').end().build();
  const moved = content.replace(/(bpmnElement="end">\s*<dc:Bounds x=")\d+/, '$1260');
  expect(await diagramFaults(moved)).toEqual(
    expect.arrayContaining(['end overlaps a', 'a_to_end misses its target']),
  );
});

test('a very long line is laid out straight', () => {
  const path = defineProcess('p').start();
  for (let index = 0; index < 5000; index++) path.task(`t${index}`);
  const heights = path
    .end()
    .build()
    .content.matchAll(/<di:waypoint x="\d+" y="(\d+)"/g);
  expect(new Set([...heights].map(([, y]) => y)).size).toBe(1);
});
