import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { compiled, feel, value } from './support.js';

const start = () => defineProcess('p').start();

const WAITS = [
  [{ timer: { duration: 'PT1M' } }, { kind: 'timer', form: 'duration' }],
  [{ timer: { date: '=due' } }, { kind: 'timer', form: 'date', schedule: feel('due') }],
  [
    { message: 'm', correlationKey: '=id' },
    { name: value('m'), correlationKey: { source: 'id' } },
  ],
  [{ signal: 's' }, { kind: 'signal', name: value('s') }],
  [
    { condition: '=a > 1', variableNames: ['a', 'b'], variableEvents: ['update'] },
    { names: new Set(['a', 'b']), onCreate: false, onUpdate: true },
  ],
] as const;

test('a process can have a start event of every kind', async () => {
  const builder = start().task('work').end();
  builder.start({ timer: { cycle: 'R/PT1H' } }).goto('work');
  builder.start('placed', { message: 'placed', outputs: { a: '=b' } }).goto('work');
  builder.start({ signal: 'go' }).goto('work');
  builder.start({ condition: '=ready' }).goto('work');
  const { process } = await compiled(builder);
  expect(process.root.start?.id).toBe('start');
  expect(process.eventStarts.map(({ kind, element }) => `${kind} ${element.id}`)).toEqual([
    'timer start_2',
    'message placed',
    'signal start_3',
    'condition start_4',
  ]);
});

test.each(WAITS)('%j can be waited for', async (event, trigger) => {
  const { element } = await compiled(start().catchEvent('wait', event).end());
  expect(element('wait').trigger).toMatchObject(trigger);
});

test.each([
  ...WAITS,
  [{ timer: { cycle: 'R3/PT1M' } }, { form: 'cycle' }],
  [{ escalation: 'E' }, { kind: 'escalation', code: 'E' }],
  [{ escalation: true }, { kind: 'escalation', code: undefined }],
] as const)('%j is caught on a boundary and in an event sub-process', async (event, trigger) => {
  for (const interrupting of [true, false]) {
    const { element } = await compiled(
      start()
        .task('work')
        .boundary('edge', { ...event, interrupting }, (path) => path.end())
        .end()
        .eventSubProcess('handle', (body) => body.start('inner', { ...event, interrupting }).end()),
    );
    for (const id of ['edge', 'inner'])
      expect(element(id)).toMatchObject({ trigger, interrupts: interrupting });
    expect(element('work').catches?.map(({ id }) => id)).toEqual(['edge']);
  }
});

test.each([
  [{}, { kind: 'pass' }],
  [
    { message: 'm', type: 'send' },
    { kind: 'job', job: { type: value('send') } },
  ],
  [{ signal: '=name' }, { what: 'signal', name: feel('name') }],
  [{ escalation: 'E' }, { what: 'escalation', name: value('E') }],
  [{ compensate: true }, { kind: 'compensate', waits: true }],
  [{ compensate: 'work', waitForCompletion: false }, { waits: false }],
] as const)('%j is thrown on the way and at the end', async (event, behavior) => {
  const { element } = await compiled(start().task('work').throwEvent('throw', event).end(event));
  for (const id of ['throw', 'end']) expect(element(id).behavior).toMatchObject(behavior);
});

test('errors and termination', async () => {
  const { element, content } = await compiled(
    start()
      .subProcess('try', (body) => body.start().end('fail', { error: 'E' }))
      .boundary('known', { error: 'E' }, (path) => path.end('stop', { terminate: true }))
      .end()
      .eventSubProcess('handle', (body) => body.start('any', { error: true }).end()),
  );
  expect(element('fail').behavior).toMatchObject({ what: 'error', name: value('E') });
  expect(element('known').trigger).toEqual({ kind: 'error', code: 'E' });
  expect(element('any').trigger).toEqual({ kind: 'error', code: undefined });
  expect(element('stop').behavior.kind).toBe('terminate');
  expect(content.match(/<bpmn:error /g)).toHaveLength(1);
});

test('transactions and compensation', async () => {
  const { element } = await compiled(
    start()
      .transaction('trip', (trip) =>
        trip
          .start()
          .serviceTask('book', { type: 'book' })
          .compensateWith((undo) => undo.serviceTask('unbook', { type: 'unbook' }))
          .subProcess('pay', (pay) =>
            pay
              .start()
              .task('charge')
              .compensateWith((undo) => undo.subProcess('refund', (refund) => refund.start().end()))
              .end()
              .eventSubProcess('unpay', (body) =>
                body.start({ compensation: true }).end('undo', { compensate: 'charge' }),
              ),
          )
          .end('abort', { cancel: true }),
      )
      .boundary('aborted', { cancel: true }, (path) => path.end())
      .end(),
  );
  expect(['book', 'charge', 'pay'].map((id) => element(id).compensationHandler?.id)).toEqual([
    'unbook',
    'refund',
    'unpay',
  ]);
  expect(element('undo').target?.id).toBe('charge');
  expect([element('abort').behavior.kind, element('aborted').trigger?.kind]).toEqual(['cancel', 'cancel']);
});

test('links', async () => {
  const { element } = await compiled(
    start()
      .linkThrow('leave', { link: 'A' })
      .linkCatch('arrive', { link: 'A' }, (path) => path.end()),
  );
  expect(element('leave').target?.id).toBe('arrive');
});

test('one message name can have two correlation keys', async () => {
  const { element } = await compiled(
    start()
      .catchEvent('a', { message: 'm', correlationKey: '=a' })
      .catchEvent('b', { message: 'm', correlationKey: '=b' })
      .end(),
  );
  for (const id of ['a', 'b']) expect(element(id).trigger).toMatchObject({ correlationKey: { source: id } });
});
