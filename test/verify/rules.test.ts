import { describe, expect, test } from 'vitest';
import { checkResources } from '../../src/verify/index.js';
import { expression, extensions, tag, task, timer } from '../support/bpmn.js';
import { boundary, brief, draw, error, errorsOf, file, once, reportOf, sub } from './drawing.js';

const declare = (variables) =>
  extensions(
    tag(
      'tidemill:variables',
      {},
      Object.entries(variables).map(([name, type]) => tag('tidemill:variable', { name, type })),
    ),
  );
const script = (source, resultVariable, id = 'a') =>
  tag('scriptTask', { id }, extensions(tag('zeebe:script', { expression: source, resultVariable })));
const mapping = (kind, source, target) =>
  task('a', {}, tag('zeebe:ioMapping', {}, tag(`zeebe:${kind}`, { source, target })));
const each = (inputCollection) =>
  tag(
    'task',
    { id: 'a' },
    tag(
      'multiInstanceLoopCharacteristics',
      {},
      extensions(tag('zeebe:loopCharacteristics', { inputCollection })),
    ),
  );
const warningsOf = async (...parts) => brief(await reportOf(parts), 'warning');
const TYPED = declare({ count: 'integer', name: 'string', due: 'date', tags: 'string[]', isOpen: 'boolean' });

describe('types', () => {
  test.each([
    [script('="three"', 'count'), "'count' is declared as integer"],
    [script('=1.5', 'count'), "'count' is declared as integer"],
    [script('=count + 1', 'name'), 'type number'],
    [script('="soon"', 'due'), 'declared as date'],
    [script('=[count]', 'tags'), 'type number[]'],
    [script('=name + count', 'other'), 'applies + to string and number'],
    [script('=count = "3"', 'isOpen'), 'compares number with string'],
    [mapping('output', '=total > 1', 'count'), 'type boolean'],
    [mapping('output', 'many', 'count'), "the text 'many'"],
    [mapping('output', '=1', 'count.inner'), 'a context'],
    [each('=name'), 'must give a list, but its type is string'],
    [timer('a', '=count'), 'must give a duration'],
    [timer('a', '="tomorrow"'), "'tomorrow' is not"],
    [task('a', { type: '=42' }), 'must give a short, non-empty string'],
  ])('refuses %s', async (element, reason) => {
    const { problems } = await reportOf(TYPED, element, 'start > a > end');
    expect(problems[0]).toMatchObject({ severity: 'error', code: 'type-mismatch', elementId: 'a' });
    expect(problems[0].message).toContain(reason);
  });

  test.each([
    script('=count * 2', 'count'),
    script('=null', 'count'),
    script('=today()', 'due'),
    script('=name', 'due'),
    script('=due', 'name'),
    script('=[]', 'tags'),
    script('=for count in tags return count + "!"', 'tags'),
    script('=if isOpen then 1 else "x"', 'count'),
    mapping('input', '="shadow"', 'count'),
    mapping('output', '=name', 'count'),
    each('=tags'),
    timer('a', '=duration("PT1H") * count'),
  ])('accepts %s', async (element) => {
    expect(await errorsOf(TYPED, element, 'start > a > end')).toEqual([]);
  });

  test('a condition must be able to be true or false', async () => {
    expect(await errorsOf(TYPED, 'start > xor1 [=count] > end', 'xor1 [=isOpen] > end2')).toEqual([
      'type-mismatch xor1',
    ]);
  });
});

test('what cannot be deployed is an error, and the flow is explored all the same', async () => {
  const parts = [tag('serviceTask', { id: 'a' }), tag('task', { id: 'b', startQuantity: 2 })];
  expect(await errorsOf(parts, 'start > xor1 [=1 +] > a > and1', 'xor1 > b > and1')).toEqual([
    'deadlock and1',
    'invalid a',
    'unsupported b',
    'expression xor1-a',
  ]);
});

describe('warnings', () => {
  test.each([
    ['=n > 5', '=n < 5', true],
    ['=kind = "a"', '=kind = "b"', true],
    ['=a and b', '=not(a)', true],
    ['=n > 5', '=5 >= n', false],
    ['=ok', '=not(ok)', false],
    ['=ok = true', '=ok = false', false],
    ['=a.x < b.y', '=a.x >= b.y', false],
    ['=kind = "a"', '=kind != "a"', false],
    ['=f = null', '=f != null', false],
    ['=a and b', '=not(a) or not(b)', false],
  ])('%s beside %s can run out of flows: %s', async (first, second, canRunOut) => {
    const warnings = await warningsOf(`start > xor1 [${first}] > end`, `xor1 [${second}] > end2`);
    expect(warnings.includes('no-default-flow xor1')).toBe(canRunOut);
  });

  test('variables that must come from outside share one warning, and a likely slip has its own', async () => {
    const reads = script('=amout + rate + fee + count(items[size > 1])', 'total', 'b');
    const { problems } = await reportOf(script('=1', 'amount'), reads, 'start > a > b > end');
    expect(problems.map(({ message }) => message)).toEqual([
      "'amout' is read here, but nothing declares or sets it. Is 'amount' meant?",
      expect.stringContaining("'rate', 'fee' and 'items', so the start"),
    ]);
  });

  test("a sub-process's variable is not there outside it", async () => {
    const inner = sub('s', declare({ tries: 'integer' }), script('=tries', 'x', 'b'), 'start2 > b > end2');
    const { problems } = await reportOf(inner, script('=tries + x', 'y'), 'start > s > a > end');
    expect(problems).toMatchObject([{ elementId: 'a', message: expect.stringContaining("only inside 's'") }]);
  });

  test('settings without effect, uncaught errors and events that cannot fire', async () => {
    const plain = tag('task', { id: 'a' }, extensions(tag('zeebe:taskDefinition', { type: 'x' })));
    const events = [boundary('slow', 'a', once()), boundary('oops', 'b', error())];
    expect(await warningsOf(plain, tag('userTask', { id: 'b' }), events, 'start > a > b > fail')).toEqual([
      'ignored a',
      'never-fires slow',
      'never-fires oops',
      'uncaught-error fail',
    ]);
  });
});

describe('locks', () => {
  const locks = (...keys) =>
    tag(
      'tidemill:locks',
      {},
      keys.map((key) => tag('tidemill:lock', { name: 'account', key })),
    );
  const section = (inner, ...keys) =>
    tag('subProcess', { id: 's' }, extensions(locks(...keys)), draw(inner, 'start2 > a > end2'));
  const call = (id, processId, ...more) =>
    tag('callActivity', { id }, extensions(tag('zeebe:calledElement', { processId }), more));

  test('a held lock is re-entrant, and another is an error', async () => {
    expect(await errorsOf(section(task('a', {}, locks('=to')), '=from', '= to'), 'start > s > end')).toEqual(
      [],
    );
    expect(await errorsOf(section(task('a', {}, locks('=to')), '=from'), 'start > s > end')).toEqual([
      'nested-lock a',
    ]);
  });

  test('calls are followed into other files, round a cycle too, unless they are asynchronous', async () => {
    const middle = file([call('b', 'inner'), 'start > b > end'], { id: 'middle' });
    const inner = file([task('c', {}, locks('=to')), call('d', 'middle'), 'start > c > d > end'], {
      id: 'inner',
    });
    const errors = async (...more) =>
      brief(
        (
          await checkResources([
            file([section(call('a', 'middle', more), '=from'), 'start > s > end']),
            middle,
            inner,
          ])
        )[0],
      );
    expect(await errors()).toEqual(['nested-lock a']);
    expect(await errors(tag('tidemill:call', { async: true }))).toEqual([]);
  });
});

describe('files', () => {
  const diagram = async (...parts) => (await checkResources([file(parts, { isExecutable: false })]))[0];
  const gateway = (kind, id) => tag(`${kind}Gateway`, { id });

  test('a diagram gets one warning for all that it lacks', async () => {
    const foreign = tag(
      'sequenceFlow',
      { id: 'f', sourceRef: 'pick', targetRef: 'b' },
      expression('conditionExpression', '${ok}'),
    );
    const waits = tag('intermediateCatchEvent', { id: 'b' }, tag('messageEventDefinition'));
    const report = await diagram(
      tag('serviceTask', { id: 'a' }),
      gateway('exclusive', 'pick'),
      foreign,
      waits,
      'start > pick > a > end',
      'b > end',
    );
    expect(report).toMatchObject({
      processes: ['p'],
      verdict: 'sound',
      problems: [{ code: 'not-executable' }],
    });
  });

  test('in a diagram, any flows may leave an inclusive gateway, and errors need no codes', async () => {
    expect(
      brief(await diagram(gateway('inclusive', 'pick'), 'start > pick > a > and1 > end', 'pick > b > and1')),
    ).toEqual(['deadlock and1']);
    const inner = sub('s', tag('endEvent', { id: 'bad' }, error()), 'start2 > bad');
    expect(brief(await diagram(inner, boundary('oops', 's', error()), 'start > s', 'oops > end'))).toEqual(
      [],
    );
  });

  test('without start events, all elements with no way in start together', async () => {
    expect(brief(await diagram('a > and1 > c', 'b > and1'))).toEqual([]);
    expect(brief(await diagram('a > c', 'b > c'))).toEqual(['multi-merge c']);
  });

  test('flows that are written outside their sub-process are followed', async () => {
    const stray = tag('sequenceFlow', { id: 'f', sourceRef: 'start2', targetRef: 'a' });
    expect(brief(await diagram(sub('s', 'start2', 'a'), stray, 'start > s > end'))).toEqual([]);
    expect(await errorsOf(sub('s', 'start2', 'a'), stray, 'start > s > end')).toEqual(['invalid f']);
  });

  test("a partner's pool beside a process that runs has only warnings", async () => {
    const { name, content } = file(['start > end']);
    const pool = tag('process', { id: 'partner' }, draw('start2 > end2', 'orphan'));
    const [report] = await checkResources([
      { name, content: content.replace('</process>', `</process>${pool}`) },
    ]);
    expect([report.processes, report.verdict]).toEqual([['p', 'partner'], 'sound']);
    expect(brief(report, 'warning')).toContain('unreachable orphan');
  });

  test('any prefix and encoding is read, and a bad file does not stop the rest', async () => {
    const prefixed = file(['start > end', 'prüfen'])
      .content.replace(/<(\/?)(?=\w+[ >])/g, '<$1semantic:')
      .replace('xmlns=', 'xmlns:semantic=');
    const reports = await checkResources([
      { name: 'broken.bpmn', content: '<definitions' },
      { name: 'wide.bpmn', content: Buffer.from(`\uFEFF${prefixed}`, 'utf16le') },
      {
        name: 'latin.bpmn',
        content: Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${prefixed}`, 'latin1'),
      },
      {
        name: 'empty.dmn',
        content: '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d"/>',
      },
      { name: 'bad.form', content: '{}' },
      { name: 'good.form', content: '{"id":"f"}' },
    ]);
    expect(reports.map((report) => brief(report))).toEqual([
      ['unreadable null'],
      ['unreachable prüfen'],
      ['unreachable prüfen'],
      ['invalid d'],
      ['unreadable null'],
      [],
    ]);
  });

  test('a form that is bound by deployment is missed unless it is given', async () => {
    const bound = tag(
      'userTask',
      { id: 'a' },
      extensions(tag('zeebe:formDefinition', { formId: 'f', bindingType: 'deployment' })),
    );
    const model = file([bound, 'start > a > end']);
    expect(brief((await checkResources([model]))[0], 'warning')).toEqual(['missing-resource a']);
    expect((await checkResources([model, { name: 'f.form', content: '{"id":"f"}' }]))[0].problems).toEqual(
      [],
    );
  });
});
