import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { Decimal } from '../../src/index.js';
import { defineProcess, engineWith, job, jobs, run } from '../support/kit.js';

const p = (options = {}) => defineProcess('p', options).start();

test('mappings apply in order, later ones see earlier ones, and a missing variable is null', async () => {
  const engine = await engineWith(
    p()
      .serviceTask(
        'a',
        job('a', {
          inputs: { x: '=n + 1', y: '=x * 2', gone: '=missing', text: 'as it is' },
          outputs: { first: '=r', second: '=first + y', 'deep.er': '=second', none: '=absent.field' },
        }),
      )
      .end(),
  );
  let seen;
  engine.mock('a', ({ variables }) => ((seen = variables), { r: 10, unmapped: true }));
  const instance = await engine.start('p', { n: 1, deep: { kept: 1 } });
  expect(seen).toEqual({ n: 1, deep: { kept: 1 }, x: 2, y: 4, gone: null, text: 'as it is' });
  expect(await instance.variables()).toEqual({
    n: 1,
    first: 10,
    second: 14,
    deep: { kept: 1, er: 14 },
    none: null,
  });
});

test('a result goes to the nearest scope that has its name, else to the process', async () => {
  const { instance } = await run(
    p()
      .subProcess('sub', { inputs: { local: '=1' } }, (sub) => jobs('a', 'b')(sub.start()).end())
      .end(),
    { local: 0 },
  );
  await instance.complete('a', { local: 2, fresh: 3 });
  expect(await instance.variables()).toEqual({ local: 0, fresh: 3 });
});

test('long integers, decimals and odd names come back as they were sent', async () => {
  const values = {
    big: 9007199254740993n,
    exact: new Decimal('0.1234567890123456789012'),
    ['__proto__']: { a: 1 },
  };
  const { instance } = await run(
    p().scriptTask('s', { expression: '=[big + 1, 0.1 + 0.2, exact]', resultVariable: 'r' }).end(),
    values,
  );
  await instance.expectVariables({ ...values, r: [9007199254740994n, 0.3, values.exact] });
});

test.each([
  [
    'an input mapping',
    job('a', { inputs: { x: '=assert(n, n != null)' } }),
    /At 'a', the input mapping 'assert\(n, n != null\)' failed/,
  ],
  [
    'a job type',
    job('=n'),
    /At 'a', the job type 'n' must give a short, non-empty string, but gave null, because .*'n'/,
  ],
  [
    'retries',
    job('a', { retries: '=string length(n)' }),
    /At 'a', the number of retries 'string length\(n\)' must give a whole number/,
  ],
])('%s that fails is an incident that can be mended', async (_what, options, message) => {
  const { instance } = await run(p().serviceTask('a', options).end());
  await instance.expectIncident('a', message);
  await instance.resolveIncident('a', { n: 'a' });
  await instance.expectWaitingAt('a');
});

test('a failed output mapping keeps the result, so that the job does not run again', async () => {
  const { instance } = await run(
    p()
      .serviceTask('a', job('a', { outputs: { sum: '=assert(r + n, n != null)' } }))
      .end(),
  );
  await instance.complete('a', { r: 1 });
  await instance.expectIncident('a', 'output mapping');
  await instance.resolveIncident('a', { n: 2 });
  await instance.expectVariables({ sum: 3 });
  await instance.expectCompleted();
});

const TYPED = {
  count: { type: 'integer', initial: '=1' },
  twice: { type: 'real', initial: '=count * 2.5' },
  day: 'date',
  at: 'time',
  photo: 'binary',
  names: 'string[]',
  ok: 'boolean',
};

test('declared variables start with their initial values, and text stands for dates and bytes', async () => {
  const { instance } = await run(jobs('a')(p({ variables: TYPED })).end(), {
    day: '2030-02-03',
    at: '09:30',
    photo: 'AQI=',
  });
  await instance.expectVariables({
    count: 1,
    twice: 2.5,
    day: Temporal.PlainDate.from('2030-02-03'),
    at: Temporal.PlainTime.from('09:30'),
    photo: new Uint8Array([1, 2]),
    names: null,
  });
});

test.each([
  { count: 1.5 },
  { twice: '1' },
  { day: '2030-02-30' },
  { at: 5 },
  { photo: '!' },
  { names: ['a', 1] },
  { ok: 'true' },
])('the write %j is refused from every side', async (misfit) => {
  const [name] = Object.keys(misfit);
  const { engine, instance } = await run(
    jobs('a')(p({ variables: TYPED }))
      .scriptTask('s', { expression: '=bad', resultVariable: name })
      .userTask('u')
      .catchEvent('m', { message: 'm', correlationKey: '="k"' })
      .end(),
    { bad: misfit[name] },
  );
  const refusal = `The variable '${name}' of 'p' is declared as`;
  await expect(engine.start('p', misfit)).rejects.toThrow(refusal);
  await expect(instance.setVariables(misfit)).rejects.toThrow(refusal);
  await expect(instance.complete('a', misfit)).rejects.toThrow(refusal);
  await instance.complete('a');
  await instance.expectIncident('s', refusal);
  await instance.resolveIncident('s', { bad: null });
  await expect(instance.complete('u', misfit)).rejects.toThrow(refusal);
  await instance.complete('u');
  // The sender of a message has gone, so its variables wait at the event.
  await engine.publishMessage('m', { correlationKey: 'k', variables: misfit });
  await instance.expectIncident('m', refusal);
  await instance.resolveIncident('m', { [name]: null });
  await instance.expectCompleted();
});
