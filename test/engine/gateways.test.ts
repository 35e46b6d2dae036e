import { expect, test } from 'vitest';
import { chain, end, exclusive, flow, model, parallel, start, tag, task } from '../support/bpmn.js';
import { defineProcess, job, jobs, jobsThenEnd, run, timesPassed, waitsOf } from '../support/kit.js';

const p = () => defineProcess('p').start();
const inclusive = (id) => tag('inclusiveGateway', { id });

test('an exclusive gateway takes the first flow that holds, else the default', async () => {
  const { engine } = await run(
    p()
      .exclusiveGateway('g', (g) =>
        g.when('=n > 1', jobs('a')).when('=n > 0', jobs('b')).otherwise(jobs('c')),
      )
      .end(),
    { n: 0 },
  );
  for (const [n, expected] of [
    [2, 'a'],
    [1, 'b'],
    [0, 'c'],
  ])
    await (await engine.start('p', { n })).expectWaitingAt(expected);
});

test.each([
  [{}, /At 'g', the condition 'n > 1' must give true or false, but gave null, because .*'n'/],
  [{ n: 1 }, /At 'g', no condition is true \('n > 1', 'n < 0'\)/],
])('resolving a gateway without fixing %j raises a new incident', async (variables, message) => {
  const { engine, instance } = await run(
    p()
      .exclusiveGateway('g', (g) => g.when('=n > 1', jobs('a')).when('=n < 0', jobs('b')))
      .end(),
    variables,
  );
  await instance.expectIncident('g', message);
  await instance.resolveIncident('g');
  await instance.expectIncident('g', message);
  await instance.resolveIncident('g', { n: 2 });
  await instance.expectWaitingAt('a');
  expect((await engine.mill.searchIncidents()).items.map(({ state }) => state)).toEqual([
    'RESOLVED',
    'RESOLVED',
  ]);
});

test.each(['parallelGateway', 'inclusiveGateway'])(
  'the join of a %s inside a loop fires once per round',
  async (gateway) => {
    const branches =
      gateway === 'parallelGateway'
        ? (g) => g.branch(jobs('a')).branch(jobs('b'))
        : (g) => g.when('=true', jobs('a')).when('=true', jobs('b'));
    const looped = p().merge('again')[gateway]('fork', branches);
    const { instance } = await run(
      looped
        .scriptTask('count', { expression: '=n + 1', resultVariable: 'n' })
        .exclusiveGateway('more', (g) =>
          g.when('=n < 3', (path) => path.goto('again')).otherwise((path) => path.end()),
        ),
      { n: 0 },
    );
    for (let round = 0; round < 3; round++) {
      await instance.complete(round % 2 ? 'a' : 'b');
      await instance.expectWaitingAt(round % 2 ? 'b' : 'a', 'fork_join');
      await instance.complete(round % 2 ? 'b' : 'a');
      expect(await timesPassed(instance, 'count')).toBe(round + 1);
    }
    await instance.expectCompleted();
  },
);

test('two tokens on one flow do not stand in for the other flow', async () => {
  const { instance } = await run(
    model(
      'p',
      chain(start(), parallel('fork'), exclusive('merge'), parallel('join'), task('after'), end()),
      flow('fork', 'merge', undefined, 'second'),
      chain('fork', task('b'), 'join'),
    ),
  );
  await instance.expectWaitingAt('b', 'join');
  await instance.complete('b');
  await instance.complete('after');
  await instance.expectIncident('p', "the join 'join' waits for 'b-join'");
});

test('an inclusive join waits for each branch that can still reach it, and for no other', async () => {
  const { engine, instance } = await run(
    p()
      .inclusiveGateway('g', (g) =>
        g
          .when('=true', jobs('a'))
          .when('=true', (path) =>
            jobs('b')(path).exclusiveGateway('stay', (stay) =>
              stay.when('=stays', jobs('b2')).otherwise(jobsThenEnd('aside')),
            ),
          )
          .when('=false', jobs('never')),
      )
      .serviceTask('after', job('after'))
      .end(),
    { stays: true },
  );
  await instance.complete('a');
  await instance.complete('b');
  await instance.expectWaitingAt('b2', 'g_join');
  await instance.complete('b2');
  await instance.expectWaitingAt('after');

  const leaving = await engine.start('p', { stays: false });
  await leaving.complete('a');
  await leaving.complete('b');
  await leaving.expectWaitingAt('aside', 'after');
});

test('an inclusive join waits for a boundary event that leads to it, until its activity has ended', async () => {
  const late = tag(
    'boundaryEvent',
    { id: 'late', attachedToRef: 'b' },
    '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>',
  );
  const { instance } = await run(
    model(
      'p',
      chain(start(), parallel('fork'), task('a'), inclusive('join'), task('after'), end()),
      chain('fork', task('b'), end('other')),
      chain(late, 'join'),
    ),
  );
  await instance.complete('a');
  await instance.expectWaitingAt('b', 'join');
  await instance.complete('b');
  await instance.expectWaitingAt('after');
});

test('an inclusive join waits for a token that is at another join, or beyond a link', async () => {
  const link = (name, id) => tag(name, { id }, '<linkEventDefinition name="l"/>');
  const { instance } = await run(
    model(
      'p',
      chain(start(), parallel('fork'), task('a'), inclusive('join'), task('after'), end()),
      chain('fork', task('b'), parallel('inner'), link('intermediateThrowEvent', 'out')),
      chain('fork', task('c'), 'inner'),
      chain(link('intermediateCatchEvent', 'in'), 'join'),
    ),
  );
  await instance.complete('a');
  await instance.complete('b');
  await instance.expectWaitingAt('c', 'inner', 'join');
  await instance.complete('c');
  await instance.expectWaitingAt('after');
});

test.each([2, '=activationCount >= 2'])(
  'a complex gateway with %s goes on once, and is ready for the next round',
  async (activation) => {
    const { instance } = await run(
      p()
        .merge('again')
        .parallelGateway('fork', (g) => g.branch(jobs('a')).branch(jobs('b')).branch(jobs('c')))
        .merge('quorum', { kind: 'complex', activation })
        .serviceTask('after', job('after'))
        .exclusiveGateway('more', (g) =>
          g.when('=more', (path) => path.goto('again')).otherwise((path) => path.end()),
        ),
    );
    for (const more of [true, false]) {
      await instance.complete('a');
      await instance.expectWaitingAt('b', 'c', 'quorum');
      await instance.complete('c');
      await instance.expectWaitingAt('b', 'after');
      await instance.complete('b');
      await instance.expectWaitingAt('after');
      await instance.complete('after', { more });
    }
    await instance.expectCompleted();
    expect(await timesPassed(instance, 'quorum')).toBe(2);
  },
);

test('an event-based gateway takes the first event and drops the others', async () => {
  const { engine, instance } = await run(
    p()
      .eventBasedGateway('g', (g) =>
        g
          .on('paid', { message: 'paid', correlationKey: '=id' }, jobs('a'))
          .on('late', { timer: { duration: 'PT1H' } }, jobs('b'))
          .on('off', { signal: 'off' }, jobs('c')),
      )
      .end(),
    { id: 1 },
  );
  const other = await engine.start('p', { id: 2 });
  expect((await instance.waits()).map(({ kind }) => kind)).toEqual(['message', 'timer', 'signal']);
  await engine.publishMessage('paid', { correlationKey: 1, variables: { amount: 5 } });
  await engine.advance('PT1H');
  await engine.broadcastSignal('off');
  await instance.expectWaitingAt('a');
  await instance.expectVariables({ amount: 5 });
  await other.expectWaitingAt('b');
});

test('a loop without a wait becomes an incident', async () => {
  const { instance } = await run(
    p()
      .merge('again')
      .task('spin')
      .exclusiveGateway('g', (g) =>
        g.when('=spins', (path) => path.goto('again')).otherwise((path) => path.end()),
      ),
    { spins: true },
  );
  const [incident] = await waitsOf(instance, 'incident');
  expect(incident.name).toContain('loop for ever');
  await instance.resolveIncident(incident.elementId, { spins: false });
  await instance.expectCompleted();
});
