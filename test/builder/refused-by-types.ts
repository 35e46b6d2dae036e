// Mistakes that the types catch before deploying would. Never run: types.test.ts compiles it.
import { defineProcess } from '../../src/builder/index.js';

const path = defineProcess('p').start();

// @ts-expect-error a catch event fires once
path.catchEvent('t', { timer: { cycle: 'R/PT1M' } });
// @ts-expect-error an expression starts with '='
path.exclusiveGateway('g', (choice) => choice.when('a > 1', (a) => a));
// @ts-expect-error the default branch comes last, and once
path.exclusiveGateway('g', (choice) => choice.otherwise((a) => a).otherwise(() => path));
// @ts-expect-error one branch is still open
path.exclusiveGateway('g', (choice) => choice.when('=a', (a) => a.end()).otherwise((b) => b)).build();
// @ts-expect-error only a transaction can be cancelled
path.end({ cancel: true });
// @ts-expect-error only a transaction has a cancel event
path.task('t').boundary('b', { cancel: true }, (after) => after.end());
// @ts-expect-error an ad-hoc sub-process has no end events
path.adHocSubProcess('s', (body) => body.path((inner) => inner.task('t').end()));
// @ts-expect-error a worker decides what is active
path.adHocSubProcess('s', { type: 't', activeElements: '=a' }, (body) => body);
// @ts-expect-error a sub-process starts without a trigger
path.subProcess('s', (body) => body.start({ signal: 's' }).end());
// @ts-expect-error an event sub-process starts with one
path.end().eventSubProcess('s', (body) => body.start({}).end());
// @ts-expect-error only a sub-process can be compensated
path.end().eventSubProcess('s', (body) => body.start({ compensation: true }).end());
// @ts-expect-error an asynchronous call has no result
path.callActivity('c', { process: 'p', async: true, outputs: { a: '=b' } });
// @ts-expect-error only a user task has task listeners
path.task('t', { listeners: [{ on: 'completing', type: 't' }] });
// @ts-expect-error a gateway has no end listeners
path.merge('m', { listeners: [{ on: 'end', type: 't' }] });
// @ts-expect-error an error end event is never left
path.end({ error: 'E', listeners: [{ on: 'end', type: 't' }] });
// @ts-expect-error only a complex gateway has an activation
path.merge('m', { kind: 'parallel', activation: 1 });
// @ts-expect-error a loop needs a condition or a maximum
path.task('t', { loop: {} });
// @ts-expect-error there is no such type
path.task('t', { variables: { a: 'int' } });
// @ts-expect-error a thrown error has a code
path.end({ error: true });
