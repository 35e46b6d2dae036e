import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { FormSchema } from '../../src/tasks/forms/schema.js';
import { judge } from '../../src/tasks/forms/validation.js';
import { TASK_LIMITS } from '../../src/tasks/index.js';

const submit = (components, given, current = {}) =>
  judge(new FormSchema(JSON.stringify({ components })), { given, current, now: 0, allowsOther: () => false });
const faults = (...parameters) =>
  submit(...parameters).problems.map(({ field, message }) => `${field} ${message}`);
const text = (validate) => ({ type: 'textfield', validate });
const values = [{ value: 'a', label: 'A' }, 'b'];

test.each([
  [text({ required: true }), ['a'], [undefined, null, '', 1, []]],
  [text({ minLength: 2, maxLength: '=limit' }), ['ab', ' abc ', '', null], ['a ', 'abcd']],
  [text({ pattern: '^\\d+\\u00e9?$' }), ['12', '1é'], ['1a', '1\n']],
  [text({ pattern: '^(a+)+$' }), ['aa'], [`${'a'.repeat(5000)}!`]],
  [text({ pattern: '^(?=a)' }), ['a', 'b'], []],
  [text({ validationType: 'email' }), ['a@example.com', 'a@b'], ['a', 'a@', 'a b@c']],
  [text({ validationType: 'phone' }), ['+4930664040900', '004930123456'], ['030 123456', '+49']],
  [{ type: 'number', validate: { min: 0, max: '=limit' } }, [0, 3, 2.5], [-1, 3.01, '2', true, 10n ** 30n]],
  [{ type: 'number', decimalDigits: 2, increment: '0.05' }, [0.15, 7], [0.151, 0.12]],
  [{ type: 'number', serializeToString: true, decimalDigits: 0 }, ['12', 12], ['1.5', 'NaN', '0x10']],
  [{ type: 'checkbox', validate: { required: true } }, [true], [false, 'true', undefined]],
  [{ type: 'select', values }, ['a', 'b', null], ['A', ['a']]],
  [{ type: 'radio', valuesKey: 'choices' }, [1, 2], [3, '1']],
  [{ type: 'select', valuesExpression: '=[{label: "One", value: {id: limit}}]' }, [{ id: 3 }], [{ id: 4 }]],
  [{ type: 'checklist', values, validate: { required: true } }, [['b', 'a']], [[], 'a', ['a', 'a'], ['c']]],
  [
    { type: 'datetime', subtype: 'date' },
    ['2028-02-29', Temporal.PlainDate.from('2030-01-01')],
    ['2030-02-29', 5],
  ],
  [{ type: 'datetime', subtype: 'time' }, ['09:30', '23:59+01:00', '00:00Z'], ['24:00', '9']],
  [
    { type: 'datetime', subtype: 'datetime' },
    ['2030-01-31T09:30-05:00'],
    ['2030-01-31', '2030-13-01T09:30Z'],
  ],
])('the field %j takes what fits it', (field, good, bad) => {
  const fits = (value) =>
    faults([{ ...field, key: 'x' }], value === undefined ? {} : { x: value }, { limit: 3, choices: [1, 2] })
      .length === 0;
  expect([good.filter((value) => !fits(value)), bad.filter(fits)]).toEqual([[], []]);
});

test('hidden, disabled and read-only fields are not checked, and cannot be changed', () => {
  const form = [
    { type: 'number', key: 'total', readonly: true },
    { type: 'textfield', key: 'code', disabled: true, validate: { required: true } },
    { type: 'textfield', key: 'owner', readonly: '=total > 100' },
    {
      type: 'group',
      conditional: { hide: '=total <= 100' },
      components: [{ ...text({ required: true }), key: 'why' }],
    },
  ];
  expect(submit(form, { total: 5, owner: 'b', why: '' }, { total: 5 })).toEqual({
    variables: { owner: 'b' },
    problems: [],
  });
  expect(faults(form, { why: 'so' }, { total: 5 })).toEqual(['why is hidden, and cannot be changed']);
  expect(faults(form, { total: 5, code: 'x', owner: 'b', extra: 1 }, { total: 500, owner: 'a' })).toEqual([
    'total is read-only, and cannot be changed',
    'code is disabled, and cannot be changed',
    'owner is read-only, and cannot be changed',
    'why is required',
    'extra is not a field of the form',
  ]);
});

test('of two fields for one value, the one that shows counts', () => {
  const field = (max, hide) => ({ type: 'number', key: 'days', validate: { max }, conditional: { hide } });
  const form = [field(5, '=senior'), field(30, '=not(senior)')];
  expect(faults(form, { days: 10 }, { senior: true })).toEqual([]);
  expect(faults(form, { days: 10 }, { senior: false })).toEqual(['days must be at most 5']);
});

test('a computed field is computed again, and a forged one switches no rule off', () => {
  const form = [
    { ...text({ required: true }), key: 'why', conditional: { hide: '=not(isLarge)' } },
    { type: 'expression', key: 'isLarge', expression: '=double > 10' },
    { type: 'expression', key: 'double', expression: '=amount * 2' },
    { type: 'number', key: 'amount', defaultValue: 1 },
  ];
  expect(submit(form, {}).variables).toEqual({ isLarge: false, double: 2, amount: 1 });
  expect(faults(form, { amount: 6, double: 0, isLarge: false })).toEqual(['why is required']);
});

test('a path keeps the members that the form does not have, and lets nobody set them', () => {
  const form = [
    { type: 'group', path: 'order', components: [{ ...text({ required: true }), key: 'to.city' }] },
  ];
  const current = { order: { total: 9, to: { city: 'Ulm', zip: '1' } } };
  expect(submit(form, { order: { to: { city: 'Bonn' } } }, current).variables).toEqual({
    order: { total: 9, to: { city: 'Bonn', zip: '1' } },
  });
  expect(current.order.to.city).toBe('Ulm');
  const given = JSON.parse('{"order": {"total": 0, "to": 1}, "order.to.city": "x", "__proto__": 1}');
  expect(faults(form, given, current)).toEqual([
    'order.total is not a field of the form',
    'order.to must be an object',
    'order.to.city is not a field of the form',
    '__proto__ is not a field of the form',
  ]);
});

test('each row of a list is checked, and keeps its own read-only values', () => {
  const components = [
    { type: 'textfield', key: 'item', readonly: true },
    { type: 'number', key: 'price', readonly: true },
    { type: 'number', key: 'count', validate: { max: '=i[1] * 10' } },
    { ...text({ required: true }), key: 'why', conditional: { hide: '=this.count != 0' } },
  ];
  const list = (allowAddRemove) => [{ type: 'dynamiclist', path: 'lines', allowAddRemove, components }];
  const [pen, ink] = [
    { item: 'pen', price: 1 },
    { item: 'ink', price: 7 },
  ];
  const current = {
    lines: [
      { ...pen, id: 'p' },
      { ...ink, id: 'i' },
    ],
  };
  expect(submit(list(true), { lines: [{ ...ink, count: 2 }] }, current)).toEqual({
    variables: { lines: [{ ...ink, id: 'i', count: 2 }] },
    problems: [],
  });
  expect(faults(list(true), { lines: [{ ...ink, price: 1 }] }, current)).toContain(
    'lines[1].price is read-only, and cannot be changed',
  );
  expect(faults(list(false), { lines: [{ count: 11 }, { count: 0, id: 'x' }] }, current)).toEqual([
    'lines[1].count must be at most 10',
    'lines[2].why is required',
    'lines[2].id is not a field of the form',
  ]);
  expect(faults(list(false), { lines: [pen] }, current)).toEqual(['lines must have 2 rows']);
  expect(faults(list(true), { lines: [1] })).toEqual(['lines must be a list of rows']);
});

test('the work and the answer are bounded', () => {
  const form = [
    {
      type: 'dynamiclist',
      path: 'rows',
      allowAddRemove: true,
      components: [{ ...text({ required: true }), key: 'a' }],
    },
  ];
  expect(faults(form, { rows: Array(200).fill({}) })).toHaveLength(TASK_LIMITS.formProblemsMax);
  expect(() => faults(form, { rows: Array(TASK_LIMITS.formValuesMax).fill({}) })).toThrow(
    'at most 10000 values',
  );
  expect(() => faults([{ type: 'expression', key: 'n', expression: '=n + 1' }], { n: 1 })).toThrow(
    'never come to rest',
  );
  expect(() => new FormSchema('[')).toThrow('The form cannot be read');
});
