import { describe, expect, test } from 'vitest';
import { compileBpmn } from '../../src/model/index.js';
import { checkFrom } from '../../src/verify/index.js';
import { exclusive, expression, tag, task, timerDefinition } from '../support/bpmn.js';
import {
  boundary,
  brief,
  draw,
  error,
  errorsOf,
  escalation,
  eventSub,
  file,
  once,
  reportOf,
  signal,
  sub,
} from './drawing.js';

const CHOICE_INTO_JOIN = ['start > xor1 > a > and1 > end', 'xor1 > b > and1'];
const FOR_EVER = ['start2 > xor2 > poll > xor2'];
const stepsOf = ({ problems }) =>
  problems[0].steps.map(({ action, elementId, flowIds = [] }) => [action, elementId, ...flowIds].join(' '));

const compensation = tag('compensateEventDefinition');
const undoing = (activity, handler) => [
  boundary(`undo_${activity}`, activity, compensation),
  task(handler).replace('<serviceTask', '<serviceTask isForCompensation="true"'),
];
const association = (activity, handler) =>
  tag('association', { id: `to_${handler}`, sourceRef: `undo_${activity}`, targetRef: handler });
const complex = (count) => tag('complexGateway', { id: 'vote' }, expression('activationCondition', count));
const adHoc = (...parts) => tag('adHocSubProcess', { id: 'free' }, draw(parts));

describe('sound models raise no alarm', () => {
  test.each(
    Object.entries({
      'two paths into one end event': ['start > and1 > a > end', 'and1 > b > end'],
      'a loop around a parallel block': [
        'start > xor1 > and1 > a > and2 > xor2 > end',
        'and1 > b > and2',
        'xor2 > xor1',
      ],
      'a choice into an inclusive join': ['start > xor1 > a > or1 > end', 'xor1 > b > or1'],
      'an inclusive branch with an end of its own': [
        'start > or1 > a > or2 > end',
        'or1 > b > xor1 > or2',
        'xor1 > end2',
      ],
      'conditions that exclude each other': [
        'start > or1 [=n > 5] > a > xor1 > c > end',
        'or1 [=n <= 5] > b > xor1',
      ],
      'a reminder that fires again and again': [
        boundary('nag', 'a', signal(), false),
        'start > xor1 > a > xor2 > end',
        'xor2 > xor1',
        'nag > b > c > end2',
      ],
      'two reminders that share a path': [
        boundary('nag1', 'a', signal(), false),
        boundary('nag2', 'b', once(), false),
        'start > a > b > xor1 > end',
        'nag1 > c > xor1',
        'nag2 > c',
      ],
      'a one-off side path into an inclusive join': [
        boundary('slow', 'a', once(), false),
        'start > a > or1 > end',
        'slow > b > or1',
      ],
      'an event sub-process that fires again and again': [
        eventSub('info', signal(), false, 'on_info > b > end2'),
        'start > a > end',
      ],
      'a race to a terminate event': ['start > and1 > a > xor1 > kill', 'and1 > b > xor1'],
      'a loop that another path terminates': ['start > and1 > xor1 > poll > xor1', 'and1 > a > b > kill'],
      'a loop that a timer ends': [
        sub('s', FOR_EVER),
        boundary('enough', 's', once()),
        'start > s',
        'enough > end',
      ],
      'a loop that an event sub-process ends': [eventSub('stop', signal(), true, 'on_stop > end'), FOR_EVER],
      "a job's error caught two scopes up": [
        sub('s', sub('t', 'start3 > a > end3'), 'start2 > t > end2'),
        boundary('oops', 's', error('E2')),
        'start > s > end',
        'oops > end',
      ],
      'an escalation that always comes to a parallel join': [
        sub('s', tag('intermediateThrowEvent', { id: 'tell' }, escalation()), 'start2 > tell > a > end2'),
        boundary('told', 's', escalation(), false),
        'start > s > and1 > end',
        'told > b > and1',
      ],
      'an event-based gateway': ['start > race > wait1 > xor1 > end', 'race > wait2 > xor1'],
      'two out of three': [
        complex('2'),
        'start > and1 > a > vote > d > end',
        'and1 > b > vote',
        'and1 > c > vote',
      ],
      'a compensation handler': [undoing('a', 'refund'), association('a', 'refund'), 'start > a > end'],
      'a cancelled transaction': [
        tag(
          'transaction',
          { id: 't' },
          draw(
            tag('endEvent', { id: 'abort' }, tag('cancelEventDefinition')),
            'start2 > a > xor1 > end2',
            'xor1 > abort',
          ),
        ),
        boundary('aborted', 't', tag('cancelEventDefinition')),
        'start > t > end',
        'aborted > b > end',
      ],
      'an ad-hoc sub-process': [adHoc('a > b', 'c'), 'start > free > end'],
    }),
  )('%s', async (_, parts) => {
    const report = await reportOf(parts);
    expect([brief(report), report.verdict]).toEqual([[], 'sound']);
  });
});

describe('faults', () => {
  test.each(
    Object.entries({
      'a fork into a merge': [
        ['start > and1 > a > xor1 > c > end', 'and1 > b > d > xor1'],
        'multi-merge xor1',
      ],
      'a fork into a task': [['start > and1 > a > c > end', 'and1 > b > c'], 'multi-merge c'],
      'an inclusive split into a merge': [
        ['start > or1 > a > xor1 > c > end', 'or1 > b > xor1'],
        'multi-merge xor1',
      ],
      'an inclusive split into a parallel join': [
        ['start > or1 > a > and1 > end', 'or1 > b > and1'],
        'deadlock and1',
      ],
      'a boundary event that leaves a parallel block': [
        [boundary('out', 'a', once()), 'start > and1 > a > and2 > end', 'and1 > b > and2', 'out > end2'],
        'deadlock and2',
      ],
      'a loop back into one branch': [
        ['start > and1 > xor1 > a > and2 > xor2 > end', 'and1 > b > and2', 'xor2 > xor1'],
        'deadlock and2',
      ],
      'a side path back into the main one': [
        [boundary('nag', 'a', once(), false), 'start > a > xor1 > b > end', 'nag > xor1'],
        'multi-merge xor1',
      ],
      'a repeating side path into an inclusive join': [
        [
          boundary('nag', 'a', timerDefinition('R/PT1H', 'timeCycle'), false),
          'start > a > or1 > end',
          'nag > b > or1',
        ],
        'multi-merge nag',
      ],
      'a merge on a side path': [
        [
          boundary('nag', 'a', signal(), false),
          'start > a > end',
          'nag > and1 > b > d > end2',
          'and1 > c > d',
        ],
        'multi-merge d',
      ],
      'a loop with no way out': [['start > xor1 > end', 'xor1 > xor2 > a > xor2'], 'no-completion xor2'],
      'such a loop in a sub-process': [
        [sub('s', FOR_EVER), 'start > xor1 > s', 'xor1 > end'],
        'no-completion xor2',
      ],
      'a standard loop that always repeats': [
        [
          tag(
            'task',
            { id: 'again' },
            tag('standardLoopCharacteristics', {}, expression('loopCondition', '=true')),
          ),
          'start > again',
        ],
        'no-completion again',
      ],
      'a part that nothing leads to': [['start > a > end', 'b > c > end'], 'unreachable b'],
      'a condition that is never true': [
        ['start > xor1 [=false] > a > end', 'xor1 > b > end'],
        'unreachable a',
      ],
      'an error that nothing throws': [
        [sub('s', 'start2 > wait > end2'), boundary('oops', 's', error()), 'start > s > end', 'oops > end'],
        'unreachable oops',
      ],
      'more votes than can come': [
        [complex('2'), 'start > or1 > a > vote > end', 'or1 > b > vote'],
        'deadlock vote',
      ],
      'a merge in an ad-hoc sub-process': [
        [adHoc('a > and1 > b > d', 'and1 > c > d'), 'start > free > end'],
        'multi-merge d',
      ],
      'a merge behind a token that circles': [
        ['start > and1 > a > xor1 > kill', 'xor1 > a', 'and1 > and2 > b > d > end', 'and2 > c > d'],
        'multi-merge d',
      ],
    }),
  )('%s', async (_, [parts, expected]) => {
    expect(await errorsOf(parts)).toEqual([expected]);
  });

  test('a deadlock comes with its steps, and hides what is behind it', async () => {
    const report = await reportOf(CHOICE_INTO_JOIN);
    expect([report.verdict, brief(report)]).toEqual(['unsound', ['deadlock and1', 'unreachable end']]);
    expect(stepsOf(report)).toEqual(['start start', 'choose xor1 xor1-a', 'complete a']);
    expect(report.problems[0].message).toContain("it needs 'b-and1'");
  });

  test('steps lead into a sub-process, and leave out the branches that have no part in it', async () => {
    const inner = sub('s', 'start2 > or1 > a > and3 > end2', 'or1 > b > and3');
    const report = await reportOf(inner, 'start > and1 > c > d > and2 > end', 'and1 > e > s > and2');
    expect(stepsOf(report)).toEqual(['start start', 'complete e', 'choose or1 or1-b', 'complete b']);
  });

  test('a split that is explored flow by flow is one step', async () => {
    const report = await reportOf('start > or1 > a > d > end', 'or1 > b > end', 'or1 > c > d');
    expect(stepsOf(report)).toEqual(['start start', 'choose or1 or1-a or1-c', 'complete a', 'complete c']);
  });

  test('steps complete the compensation handlers that they set off', async () => {
    const undo = tag('intermediateThrowEvent', { id: 'regret' }, compensation);
    const paths = ['start > book > regret > xor1 > and1', 'xor1 > a > and1'];
    const report = await reportOf(undoing('book', 'refund'), association('book', 'refund'), undo, paths);
    expect(stepsOf(report).slice(0, 3)).toEqual(['start start', 'complete book', 'complete refund']);
  });

  test('a gateway whose conditions are all false cannot be left', async () => {
    expect(await errorsOf(exclusive('gate'), 'start > gate [=1 > 2] > end')).toContain('no-completion gate');
  });
});

describe('from where an instance stands', () => {
  async function from(parts, tokens, joins = []) {
    const { name, content } = file(parts);
    const [process] = await compileBpmn(name, content);
    const at = ([id, ...children], waiting = []) => ({
      element: process.elements.find((element) => element.id === id),
      joins: new Map(waiting.map((flowId) => [process.flows.find((flow) => flow.id === flowId).index, 1])),
      interrupted: false,
      children: children.map((child) => at([child].flat())),
    });
    const result = await checkFrom(process, at(['p', ...tokens], joins));
    return [result.verdict, ...brief(result)];
  }
  const BLOCK = ['start > and1 > a > and2 > end', 'and1 > b > and2'];

  test('a branch that has no token leaves the join waiting', async () => {
    expect(await from(BLOCK, ['a', 'b'])).toEqual(['sound']);
    expect(await from(BLOCK, ['a'], ['b-and2'])).toEqual(['sound']);
    expect(await from(BLOCK, ['a'])).toEqual(['unsound', 'deadlock and2']);
    expect(await from(BLOCK, ['a', 'a', 'b'])).toEqual(['unsound', 'deadlock and2']);
  });

  test('a fault that lies behind the instance does not count', async () => {
    const parts = [sub('s', 'start2 > or1 > a > and1 > c > end2', 'or1 > b > and1'), 'start > s > end'];
    expect(await from(parts, [['s', 'c']])).toEqual(['sound']);
    expect(await from(parts, [['s', 'a']])).toEqual(['unsound', 'deadlock and1']);
    expect(await from(parts, ['s'])).toEqual(['unsound', 'deadlock and1']);
  });

  test('many tokens on a side path are one', async () => {
    const parts = [boundary('nag', 'a', signal(), false), 'start > a > end', 'nag > b > c > end'];
    expect(await from(parts, ['a', ...Array(500).fill('b')])).toEqual(['sound']);
  });

  test('a loop with no way out', async () => {
    expect(await from(['start > xor1 > end', 'xor1 > xor2 > a > xor2'], ['a'])).toEqual([
      'unsound',
      'no-completion a',
    ]);
  });
});
