import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileLike } from '../../src/search/like.js';

const textOf = (...characters: string[]) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 7 });

test('a pattern matches what the regular expression for it does', () => {
  fc.assert(
    fc.property(textOf('a', '😀', '*', '?'), textOf('a', '😀', '\n'), (pattern, text) => {
      const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'su');
      expect(compileLike(pattern)(text)).toBe(expression.test(text));
    }),
    { numRuns: 2000 },
  );
});

test('many stars cause no backtracking', () => {
  expect(compileLike(`${'*a'.repeat(100)}b`)('a'.repeat(10_000))).toBe(false);
});

test('a backslash escapes, and other signs stand for themselves', () => {
  expect(['*.?\\', 'x.?\\', '*x?\\'].map(compileLike('\\*.\\?\\'))).toEqual([true, false, false]);
});
