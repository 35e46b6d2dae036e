// Each expected type error here is checked by types.test.ts, and then run as plain JavaScript would run it.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { TidemillError } from '../../src/protocol/index.js';
import { type Buildable, compiled } from './support.js';

const start = () => defineProcess('p').start();
const refuses = (builder: unknown, message: string) =>
  expect(() => (builder as Buildable).build()).toThrow(message);

test('all problems come in one error, each with its element', () => {
  const builder = start().task('a').task('a').goto('nowhere');
  expect(() => builder.build()).toThrow(
    new TidemillError(
      'INVALID_ARGUMENT',
      "p.bpmn: element 'a': the id is used twice\np.bpmn: element 'a': goto('nowhere') names no element",
    ),
  );
  const path = start();
  for (let index = 0; index < 25; index++) path.task(String(index));
  refuses(path.end(), 'and 5 more problems');
});

test('ids', () => {
  for (const id of ['', '1st', 'a b', 'größe', 'a:b', 'a'.repeat(257)])
    refuses(start().task(id).end(), 'an id starts');
  refuses(start().task('constructor').end(), 'cannot read this id');
  refuses(start().task('p').end(), "'p': the id is used twice");
});

// prettier-ignore
test('references', () => {
  refuses(start().task('a').subProcess('s', (body) => body.start().goto('a')).end(), 'cannot enter or leave');
  refuses(defineProcess('p').start('s').task('a').goto('s'), 'no flow may lead to');
  refuses(start().linkThrow('jump', { link: 'A' }), "one linkCatch() for 'A', but has 0");
  refuses(start().end({ compensate: 'gone' }), "'end': it compensates 'gone'");
  refuses(start().end().path((path) => path.task('lost').end()), "'lost': nothing leads to it");
  refuses(defineProcess('p'), 'it needs a start event');
  refuses(start().adHocSubProcess('empty', (body) => body).end(), 'it needs an activity');
  refuses(start().split((split) => split.otherwise((path) => path.end())), 'cannot have a default flow');
  refuses(start().parallelGateway('none', (all) => all), 'it needs a branch');
  refuses(start().eventBasedGateway('one', (race) => race.on('a', { signal: 's' }, (a) => a.end())), 'two events');
});

// prettier-ignore
test('options', () => {
  // @ts-expect-error a timer has one form
  refuses(start().catchEvent('t', { timer: { date: '=d', duration: 'P1D' } }).end(), "'timer.duration'");
  // @ts-expect-error an event has one trigger
  refuses(start().catchEvent('t', { signal: 's', condition: '=c' }).end(), "'condition' is unknown here");
  // @ts-expect-error a job needs a type
  refuses(start().serviceTask('s', { retries: 1 }).end(), "'s': the option 'type' is missing");
  // @ts-expect-error only a user task has an assignee
  refuses(start().serviceTask('s', { type: 't', assignee: 'a' }).end(), "'assignee' is unknown here");
  // @ts-expect-error a message needs a correlation key
  refuses(start().catchEvent('m', { message: 'm' }).end(), "'correlationKey' is missing");
  // @ts-expect-error an error cannot be waited for
  refuses(start().catchEvent('e', { error: 'E' }).end(), 'it needs one of the options timer');
  // @ts-expect-error a thrown message needs a job
  refuses(start().end({ message: 'm' }), "'type' is missing");
  // @ts-expect-error a script is an expression or a job
  refuses(start().scriptTask('s', { expression: '=1', resultVariable: 'r', type: 't' }).end(), "'type' is unknown");
  // @ts-expect-error an activity has one kind of loop
  refuses(start().task('t', { loop: { max: 1 }, multiInstance: { count: 1 } }).end(), "'loop' is unknown");
  // @ts-expect-error a start event has no inputs
  refuses(defineProcess('p').start({ inputs: { a: 1 } }).end(), "'inputs' is unknown");
  // @ts-expect-error a date is text
  refuses(start().userTask('u', { dueDate: new Date() }).end(), "'dueDate' must be text");
  refuses(start().task('t', { inputs: { a: NaN } }).end(), "'inputs.a' is not a finite number");
  // @ts-expect-error an option is left out, not null
  refuses(start().userTask('u', { name: null, listeners: null, form: null }).end(), "'name' cannot be null");
  // @ts-expect-error a header is text
  refuses(start().userTask('u', { headers: { a: {} } }).end(), "'headers.a' cannot be a list or an object");
  const work = start().task('work');
  // @ts-expect-error an error always interrupts
  work.boundary('b', { error: true, interrupting: false }, (path) => path.end());
  refuses(work.end(), "'interrupting' is unknown");
});

// prettier-ignore
test('order', () => {
  // @ts-expect-error nothing follows an end event
  refuses(start().end().task('late'), "'late': the path that it is added to has already ended");
  // @ts-expect-error a path must be ended
  expect(() => start().task('a').build()).toThrow("'a': the path after it needs end()");
  // @ts-expect-error so must a boundary event's
  refuses(start().task('a').boundary('b', { signal: 's' }, (path) => path.task('c')).end(), "'c': the path after");
  // @ts-expect-error only an activity has a boundary
  refuses(start().boundary('b', { signal: 's' }, () => undefined), 'must come right after its activity');
  // @ts-expect-error nothing follows branches that have all ended
  refuses(start().parallelGateway('g', (all) => all.branch((a) => a.end())).task('late'), 'already ended');
  // @ts-expect-error parallel branches have no conditions
  refuses(start().parallelGateway('g', (all) => all.when('=a', () => undefined)), 'branch(), not when()');
  // @ts-expect-error a callback cannot wait
  refuses(start().subProcess('s', async (body) => body.start().end()).end(), 'must not be asynchronous');
  // @ts-expect-error a handler is one activity
  refuses(start().task('a').compensateWith((undo) => undo.task('b').task('c')).end(), 'exactly one activity');
});

// prettier-ignore
test('characters that XML cannot hold are refused', () => {
  refuses(start().task('t', { name: 'a\u0007' }).end(), "'t': 'name' contains U+0007, which XML cannot hold");
  refuses(start().userTask('t', { headers: { '\0': '' } }).end(), "a key of 'headers' contains U+0000");
  refuses(start().userTask('t', { candidateUsers: ['\uD800'] }).end(), "'candidateUsers[0]' contains U+D800");
  refuses(start().exclusiveGateway('g', (g) => g.when('="\uFFFF"', (path) => path.end())), 'U+FFFF');
});

test('all other text stays text', async () => {
  const pieces = [...'<>&"\'\\\t\n\r ü😀a', ']]>', '&amp;', '&#10;', '<!--', '"/><x y="', '$&'];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => `(${parts.join('')})`);
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const options = {
        type: 't',
        name: text,
        documentation: text,
        headers: { [text]: text },
        inputs: { a: text },
      };
      const { element } = await compiled(
        start()
          .adHocSubProcess('s', (body) => body.path((path) => path.serviceTask('t', options)))
          .end(),
      );
      expect(element('t')).toMatchObject({
        name: text,
        documentation: text,
        behavior: { job: { headers: { [text]: text } } },
        inputs: [{ source: { value: text } }],
      });
    }),
  );
});
