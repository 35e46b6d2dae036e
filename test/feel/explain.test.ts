import { expect, it } from 'vitest';
import { compileExpression } from '../../src/feel/index.js';
import { contextOf } from './evaluate.js';

const context = contextOf({ card: 'secret-4111', order: { lines: [1] }, empty: null });

it.each([
  ['total > 5', ["there is no variable 'total'", 'null cannot be compared with a number']],
  ['card > 5', ['a string cannot be compared with a number']],
  ['card + 1', ['a number cannot be added to a string']],
  ['order.payer.name', ["there is no entry 'payer' in the context", "null has no property 'name'"]],
  ['order.lines[2]', ['the list has no item at that position']],
  ['mask(card)', ["there is no function 'mask'"]],
  ['substring(card, "1")', ["'start position' of substring() must be a number, but is a string"]],
  ['substring(card)', ['substring() cannot be called with 1 argument(s)']],
  ['date(card)', ['date() was not given a valid date']],
  ['matches("a", card + "(")', ['the pattern is not valid, or uses lookaround or a back-reference']],
  ['get value(order, card)', ['get value() found no such entry']],
  ['card and true', ["'and' needs true or false, not a string"]],
  ['for x in card return x', ['a loop needs a list, not a string']],
  ['for x in 1..50 return x / 0', ['a number cannot be divided by zero']],
  ['now() > @"2031-01-01T00:00:00"', ['a local date and time cannot be mixed with one that has an offset']],
  ['assert(1, gone, card)', ["there is no variable 'gone'"]],
  ['empty', []],
])('explains %s without quoting a value', (source, reasons) => {
  expect(compileExpression(source).explain(context)).toEqual(reasons);
});
