import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const node = (...parameters) => promisify(execFile)(process.execPath, parameters);

test('the file is what the builder writes', async () => {
  expect(await readFile('examples/order/order.bpmn', 'utf8')).toBe(
    (await node('examples/order/model.js')).stdout,
  );
});

test("the example's own tests pass, with every element covered", async () => {
  expect((await node('--test', '--test-reporter=tap', 'examples/order/order.test.js')).stdout).toMatch(
    /# pass 3\n# fail 0/,
  );
});
