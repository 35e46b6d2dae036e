import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { compiled } from './support.js';

test('the examples of docs/builder.md build and compile', async () => {
  const page = readFileSync(new URL('../../docs/builder.md', import.meta.url), 'utf8');
  const examples = [...page.matchAll(/```js\n[^`]*?(defineProcess\([^`]*)```/g)];
  expect(examples).toHaveLength(page.split('```js').length - 1);
  for (const [, code] of examples)
    await compiled({ build: () => compileFunction(`return ${code}`, ['defineProcess'])(defineProcess) });
});
