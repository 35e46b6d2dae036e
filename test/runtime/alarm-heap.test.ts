import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AlarmHeap } from '../../src/runtime/alarm-heap.js';

test('the heap always gives the earliest alarm', () => {
  const step = fc.tuple(fc.nat(30), fc.option(fc.nat(100)));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 300, size: 'max' }), (steps) => {
      const heap = new AlarmHeap();
      const residents = Array.from({ length: 31 }, () => ({ alarmAt: Infinity, alarmIndex: -1 }));
      for (const [index, at] of steps) {
        if (at === null) heap.remove(residents[index]);
        else if (at < residents[index].alarmAt) heap.advance(residents[index], at);
        expect(heap.first?.alarmAt ?? Infinity).toBe(Math.min(...residents.map(({ alarmAt }) => alarmAt)));
      }
    }),
    { seed: 7 },
  );
});
