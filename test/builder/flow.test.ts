import { expect, test } from 'vitest';
import { defineProcess, type Path, type ScopeKind } from '../../src/builder/index.js';
import { compiled } from './support.js';

const start = () => defineProcess('p').start();

test('open branches are joined, and the others are not', async () => {
  const { flows, element } = await compiled(
    start()
      .task('review')
      .exclusiveGateway('ok', { name: 'OK?', listeners: [{ on: 'start', type: 'log' }] }, (ok) =>
        ok
          .when('=a', { id: 'yes', name: 'Yes' }, (path) => path.task('ship'))
          .when('=b', (path) => path.goto('review'))
          .when('=c', (path) => path.end('refused'))
          .otherwise((path) => path),
      )
      .end(),
  );
  expect(flows).toEqual([
    'start > review',
    'review > ok',
    'ok > ship if a',
    'ok > review if b',
    'ok > refused if c',
    'ok > ok_join',
    'ship > ok_join',
    'ok_join > end',
  ]);
  expect(element('ok').defaultFlow?.target.id).toBe('ok_join');
  expect(element('ship').incoming[0]?.id).toBe('yes');
});

test('conditions keep the order in which they were written, also on empty branches', async () => {
  const { element } = await compiled(
    start()
      .exclusiveGateway('g', (g) =>
        g
          .when('=a', (a) => a)
          .when('=b', (b) => b.end())
          .when('=c', (c) => c)
          .when('=d', (d) => d.task('t')),
      )
      .end(),
  );
  expect(element('g').outgoing.map(({ condition }) => condition?.source)).toEqual(['a', 'b', 'c', 'd']);
});

test('each kind of split has its kind of join, also when nested', async () => {
  const { element, flows } = await compiled(
    start()
      .parallelGateway('all', (all) =>
        all
          .branch((path) =>
            path.inclusiveGateway('some', (some) => some.when('=a', (a) => a).when('=b', (b) => b)),
          )
          .branch((path) => path.complexGateway('odd', (odd) => odd.when('=a', (a) => a).otherwise((b) => b)))
          .branch((path) => path.task('bare').split((bare) => bare.when('=a', (a) => a).otherwise((b) => b)))
          .branch((path) =>
            path.eventBasedGateway('race', (race) =>
              race
                .on('go', { signal: 'go' }, (go) => go)
                .on('late', { timer: { duration: 'P1D' } }, (late) => late),
            ),
          ),
      )
      .end(),
  );
  const ids = ['all', 'some', 'odd', 'bare', 'race'];
  expect(ids.map((id) => element(`${id}_join`).behavior.kind)).toEqual([
    'parallel',
    'inclusive',
    'inclusive',
    'inclusive',
    'exclusive',
  ]);
  expect(element('all_join').incoming).toHaveLength(4);
  expect(element('odd').type).toBe('COMPLEX_GATEWAY');
  expect(element('race').catches?.map(({ id }) => id)).toEqual(['go', 'late']);
  expect(flows).toContain('bare > bare_join if a');
  expect(element('bare').defaultFlow).toBeDefined();
});

test('merge replaces a join, or stands alone as the target of a loop', async () => {
  const two = <Next>(path: Path<'process', Next>, id: string) =>
    path.parallelGateway(id, (all) => all.branch((a) => a.task(`${id}A`)).branch((b) => b.task(`${id}B`)));
  const first = two(start().merge('again'), 'x').merge('both');
  const { element } = await compiled(
    two(first, 'y')
      .merge('any', { kind: 'complex', activation: 1 })
      .exclusiveGateway('more', (more) =>
        more.when('=more', (path) => path.goto('again')).otherwise((path) => path),
      )
      .end(),
  );
  expect(element('again')).toMatchObject({ type: 'EXCLUSIVE_GATEWAY', incoming: { length: 2 } });
  expect(element('both')).toMatchObject({ type: 'PARALLEL_GATEWAY', incoming: { length: 2 } });
  expect(element('any').behavior).toMatchObject({ kind: 'complex', activation: { source: '1' } });
  expect(['x_join', 'y_join', 'more_join'].map(element)).toEqual([undefined, undefined, undefined]);
});

test('goto reaches a path that is defined later', async () => {
  const { flows } = await compiled(
    start()
      .task('a')
      .boundary('failed', { error: true }, (path) => path.goto('repair'))
      .exclusiveGateway('ok', (ok) =>
        ok.when('=ok', (path) => path.end()).otherwise((path) => path.goto('repair')),
      )
      .path((path) => path.userTask('repair').goto('a')),
  );
  expect(flows).toEqual(expect.arrayContaining(['failed > repair', 'ok > repair', 'repair > a']));
});

test('a path can be filled by a loop and by a function', async () => {
  const audit = <Kind extends ScopeKind, Next>(path: Path<Kind, Next>, id: string) =>
    path.serviceTask(id, { type: 'audit' });
  const path = start();
  for (const id of ['a', 'b']) audit(path, id);
  expect((await compiled(path.end())).flows).toEqual(['start > a', 'a > b', 'b > end']);
});

test('made-up ids give way to given ones', async () => {
  const { flows } = await compiled(
    start()
      .task('start')
      .task('start_2_to_start')
      .task('start_di')
      .throwEvent('signal_definition', { signal: 's' })
      .end(),
  );
  expect(flows[0]).toBe('start_2 > start');
  await compiled(
    start()
      .subProcess('s'.repeat(256), (body) => body.start().end())
      .end(),
  );
});

test('the same code gives the same bytes, whatever was built before', () => {
  const define = () =>
    start()
      .catchEvent('wait', { signal: 's' })
      .userTask('ask', { form: { schema: {} } })
      .end();
  const builder = define();
  const first = builder.build();
  expect(builder.build()).toEqual(first);
  expect(define().build()).toEqual(first);
});
