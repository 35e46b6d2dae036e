import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { ORG_LIMITS } from '../../src/org/index.js';
import { CSV, file, refusal, SAMPLE, sharedNode } from './sample.js';

const open = sharedNode();

const preview = (mill, content, options = {}) =>
  mill.importOrganisation(file(content), { ...options, preview: true });

describe('a round trip', () => {
  const AWKWARD = [
    '=1+1',
    "'=1+1",
    "''@x",
    '+1',
    '-1',
    'a;=b',
    'a; "=b"',
    "a;'=b",
    'a,b',
    'a|b',
    '[1]',
    '"q"',
    "O'Neil",
    '__proto__',
    '名前',
    '\uFFFD',
    '007',
  ];

  it.each(['csv', 'json'])('keeps everything in %s', async (format) => {
    const { mill } = await open();
    for (const id of AWKWARD) {
      await mill.saveGroup({ id, name: id });
      await mill.saveUser({ username: id, displayName: id, duty: id, groups: [id], manager: 'ann' });
    }
    await mill.saveUser({ username: 'ann', groups: AWKWARD, roles: ['viewer', 'worker'] });
    await mill.setLeave('ann');
    await mill.setLeave('zoe', { from: '2130-01-01', until: '2130-01-05T12:00:00+02:00', deputy: 'bob' });
    await mill.saveUser({ username: 'zoe', manager: 'bob' });
    await mill.writeOffUser('bob');
    await mill.writeOffPosition('chief-editor');
    const bytes = Buffer.from(await mill.exportOrganisation(format));

    const { mill: copy } = await open({ sample: false });
    await copy.importOrganisation(file(bytes));
    expect(await copy.getUsers({ status: 'any' })).toEqual(await mill.getUsers({ status: 'any' }));
    expect(await copy.exportOrganisation('json')).toBe(await mill.exportOrganisation('json'));
    expect((await preview(mill, bytes, { writeOffMissing: true })).changes).toEqual([]);
    if (format === 'json') return;
    // As a spreadsheet cuts it at commas, and as one cuts it at semicolons.
    const cells = [...parse(bytes, { bom: true }).flat(), ...bytes.toString().split(/[;\n]/)];
    expect(cells.filter((cell) => /^[ "]*[=+@-]/.test(cell))).toEqual([]);
  });

  it.each(['csv', 'json'])('of nothing changes nothing in %s', async (format) => {
    const empty = await (await open({ sample: false })).mill.exportOrganisation(format);
    expect((await preview((await open()).mill, empty, { writeOffMissing: true })).changes).toEqual([]);
  });
});

it('previews what it then does, and leaves alone the columns that a file lacks', async () => {
  const { mill, member } = await open({ username: 'ann' });
  await mill.writeOffUser('reviewer-2');
  const staff = 'Username,Job title\nbob,\nzoe,Copy-editing\nnew,Intern\nreviewer-2,\n';
  expect((await preview(mill, staff)).counts).toMatchObject({ writtenOff: 0, reinstated: 0 });
  const report = await preview(mill, staff, { writeOffMissing: true });
  expect(report.counts).toEqual({ added: 1, changed: 1, writtenOff: 1, reinstated: 1, unchanged: 1 });
  expect(report.changes).toMatchObject([
    { action: 'write-off', id: 'reviewer-1', line: null },
    { action: 'reinstate', id: 'reviewer-2', line: 5 },
    { action: 'change', id: 'bob', fields: [{ name: 'duty', after: null }] },
    { action: 'add', id: 'new' },
  ]);
  expect(member('new')).toBeUndefined();
  expect(await mill.importOrganisation(file(staff), { writeOffMissing: true })).toEqual({
    ...report,
    isApplied: true,
  });
  expect(member('bob')).toMatchObject({ email: 'bob@example.com', manager: 'ann' });
  const { items } = await mill.searchAudit({ filter: { action: 'organisation.import' } });
  expect(items.map(({ details }) => details).join()).toContain(
    '"action":"write-off","type":"user","id":"reviewer-1"',
  );
});

it('names each bad row, and no other, and imports nothing', async () => {
  const { mill } = await open({ sample: false });
  const rows = [
    ['user,good,,,odd,,,', undefined],
    ['unit,odd,castle,,,,,', 'kind: expected one of'],
    ['user,a/b,,,,,,', 'id: must not contain / or :'],
    ['user,good,,,,,,', 'on line 2 too'],
    ['user,lost,,,nowhere,,,', "the unit 'nowhere', which does not exist"],
    ['user,mail,,,,nobody,,', 'E-mail: expected one address'],
    ['robot,r,,,,,,', 'type: expected one of'],
    ['user,short', 'it has 2 cells'],
    ['user,a"b,,,,,,', 'a quote'],
    ['group,g,,odd,,,,', 'parent must be empty for a group'],
    ['user,,,,,,good,', 'id is required'],
    ['position,p,,,,,,', 'needs a unit'],
    ['user,x,,,,,y,', 'x > y > x'],
    ['user,y,,,,,x,', 'y > x > y'],
    ['user,away,,,,,,good', 'need a leaveFrom'],
  ];
  const text = ['type,id,kind,parent,unit,E-mail,manager,deputy', ...rows.map(([row]) => row)].join('\n');
  expect((await preview(mill, text)).problems).toEqual(
    rows.flatMap(([, reason], at) =>
      reason ? [{ line: at + 2, message: expect.stringContaining(reason) }] : [],
    ),
  );
  await expect(mill.importOrganisation(file(text))).rejects.toMatchObject(
    refusal('INVALID_ARGUMENT', 'Line 16: '),
  );
  expect((await mill.getUsers()).items).toEqual([]);
});

it('names the lines of bad JSON records', async () => {
  const { mill } = await open();
  const text =
    '{"users": [\n{"username": "a", "duty": "\\"],{"},\n{"username": "b",\n"password": "hunter2"},\n\n7],\n"groups": [{}]}';
  expect((await preview(mill, text)).problems).toEqual([
    { line: 3, message: 'the field "password" is unknown' },
    { line: 6, message: 'it is not a JSON object' },
    { line: 7, message: 'id is required' },
  ]);
  const { counts } = await mill.importOrganisation(SAMPLE.replace('organisation.csv', 'newcomers.json'));
  expect(counts.added).toBe(2);
});

const [HEADER, ...ROWS] = CSV.trimEnd().split('\n');
const divided = (by: string) => CSV.replace(/"[^"]*"|,/g, (found) => (found === ',' ? by : found));

it.each([
  ['rows in reverse', [HEADER, ...ROWS.toReversed()].join('\n')],
  ['semicolons and CRLF', divided(';').replaceAll('\n', '\r\n')],
  ['UTF-16 with tabs', Buffer.from(`\uFEFF${divided('\t')}`, 'utf16le')],
  ['a named encoding', Buffer.from(CSV, 'latin1'), { encoding: 'windows-1252' }],
  [
    'a title, capitals and empty rows',
    ['Staff,,,', '', HEADER.toUpperCase(), ...ROWS.join('\n,,,\n').split('\n')].join('\n'),
  ],
  [
    'an ignored column',
    [`Floor,${HEADER}`, ...ROWS.map((row) => `3,${row}`)].join('\n'),
    { ignoreColumns: ['floor'] },
  ],
])('reads %s as the clean file', async (_, content, options = {}) => {
  const { mill } = await open({ sample: false });
  await mill.importOrganisation(file(content), options);
  expect(await mill.exportOrganisation()).toBe(await (await open()).mill.exportOrganisation());
});

it.each([
  ['it is empty', ' \n'],
  ['on line 12, it is not valid UTF-8', Buffer.from(CSV, 'latin1')],
  ['no byte order mark', Buffer.from(CSV, 'utf16le')],
  ['gzip', gzipSync(CSV)],
  ['encoding "runes" is unknown', Buffer.from(CSV), { encoding: 'runes' }],
  ['no column "id" or "username"', ROWS.join('\n')],
  ['unknown column "password"', 'username,password\nann,x'],
  ['mean the same', 'id,Username\nann,ann'],
  ['not valid JSON on line 2', '{"users": [\n{"username" "a"}]}'],
  ['two lists of the same name', '{"users": [], "users": []}'],
  ['unknown member "people"', '{"people": []}'],
  ['must be one object', '[{"username": "a"}]'],
  ['nested too deeply', `{"users": ${'['.repeat(100_000)}`],
  ['more than 200000 lines', `id${'\n'.repeat(ORG_LIMITS.importRowsMax + 5)}a`],
  ['more than 200000 records', `{"users": [${'1,'.repeat(ORG_LIMITS.importRowsMax)}1]}`],
])('says of a file: %s', async (reason, content, options = {}) => {
  const { mill } = await open({ sample: false });
  await expect(preview(mill, content, options)).rejects.toMatchObject(refusal('INVALID_ARGUMENT', reason));
});

it('bounds the number of records, and the report', async () => {
  const { mill } = await open({ sample: false });
  const groups = Array.from({ length: ORG_LIMITS.recordsMax.group + 1 }, (_, at) => ({ id: `g${at}` }));
  const report = await preview(mill, JSON.stringify({ groups }));
  expect(report.problems).toEqual([
    { line: null, message: expect.stringContaining('may have 10000 groups') },
  ]);
  expect([report.counts.added, report.changes.length]).toEqual([10_001, ORG_LIMITS.reportItemsMax]);
});
