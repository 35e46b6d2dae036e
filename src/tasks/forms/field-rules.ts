// The rules of one field. They are those of form-js, with a check of the type in place of what its controls ensure.
import { z } from 'zod';
import { compileExpression, equals, type Expression } from '../../feel/index.js';
import { Decimal, isVariables, type Value } from '../../protocol/index.js';
import { type Component, memberOf } from './schema.js';

/** What a field's rules can ask of the form around it. */
export interface Surroundings {
  /** A setting's value, which may be given by an expression. */
  resolve(setting: Value | undefined): Value | undefined;
  variable(name: string): Value | undefined;
}

type Rule = (value: Value, field: Component, around: Surroundings) => string | undefined;

const NUMBER = /^[+-]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})(e[+-]?\d{1,3})?$/i;
/** form-js also knows which country codes exist. This passes every number that it passes. */
const PHONE = /(?:\+|00)[1-9]\d{5,29}$/;
const TIME = /^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]\d\d(:?\d\d)?)?$/;
const EMAIL_LENGTH_MAX = 1000;

let matches: Expression | undefined;

/** FEEL's `matches` runs on RE2 within an allowance of work. Null for a pattern that RE2 lacks, as a look-ahead. */
function fitsPattern(text: string, source: string): boolean | null {
  const pattern = source.replace(/\\(?:u([\da-f]{4})|[^])/gi, (all, code?: string) =>
    code ? `\\x{${code}}` : all,
  );
  const lookup = (name: string): string => (name === 'text' ? text : pattern);
  matches ??= compileExpression('matches(text, pattern)');
  return matches.evaluate({ lookup, now: 0, random: () => 0 }) as boolean | null;
}

function toDecimal(value: Value | undefined): Decimal | undefined {
  if (value instanceof Decimal) return value;
  if (typeof value === 'number' || typeof value === 'bigint') return new Decimal(String(value));
  return typeof value === 'string' && NUMBER.test(value) ? new Decimal(value) : undefined;
}

function limitOf({ settings }: Component, name: string, around: Surroundings): Decimal | undefined {
  return toDecimal(around.resolve(memberOf(settings, 'validate', name)));
}

const checkText: Rule = (value, field, around) => {
  if (typeof value !== 'string') return 'must be text';
  const { length } = value.trim();
  const [least, most] = [limitOf(field, 'minLength', around), limitOf(field, 'maxLength', around)];
  if (least?.gt(length)) return `must have at least ${least.toString()} characters`;
  if (most?.lt(length)) return `must have at most ${most.toString()} characters`;
  const [kind, pattern, ownMessage] = ['validationType', 'pattern', 'patternErrorMessage'].map((name) =>
    memberOf(field.settings, 'validate', name),
  );
  if (kind === 'email' && (value.length > EMAIL_LENGTH_MAX || !z.regexes.html5Email.test(value)))
    return 'must be an email address';
  if (kind === 'phone' && !PHONE.test(value))
    return 'must be an international phone number, such as +4930123456';
  if (typeof pattern !== 'string' || pattern === '' || fitsPattern(value, pattern) !== false)
    return undefined;
  return typeof ownMessage === 'string' && ownMessage !== ''
    ? ownMessage
    : `must match the pattern ${pattern}`;
};

const checkNumber: Rule = (value, field, around) => {
  const { serializeToString, decimalDigits, increment } = field.settings;
  const number = typeof value === 'string' && serializeToString !== true ? undefined : toDecimal(value);
  if (!number) return 'must be a number';
  const [least, most] = [limitOf(field, 'min', around), limitOf(field, 'max', around)];
  if (least?.gt(number)) return `must be at least ${least.toString()}`;
  if (most?.lt(number)) return `must be at most ${most.toString()}`;
  const [digits, step] = [toDecimal(decimalDigits), toDecimal(increment)];
  if (digits?.gte(0) && digits.lt(number.decimalPlaces()))
    return digits.isZero()
      ? 'must be a whole number'
      : `must have at most ${digits.toString()} decimal places`;
  return step?.gt(0) && !number.mod(step).isZero() ? `must be a multiple of ${step.toString()}` : undefined;
};

const checkDate: Rule = (value, { settings: { subtype = 'date' } }) => {
  const text = typeof value === 'string' ? value : '';
  const isDate = (date: string): boolean => z.regexes.date.test(date);
  if (subtype === 'time') return TIME.test(text) ? undefined : 'must be a time such as 14:30';
  if (subtype !== 'datetime') return isDate(text) ? undefined : 'must be a date such as 2030-01-31';
  const isWhole = isDate(text.slice(0, 10)) && text[10] === 'T' && TIME.test(text.slice(11));
  return isWhole ? undefined : 'must be a date and time such as 2030-01-31T14:30Z';
};

function optionsOf(
  { settings: { values, valuesKey, valuesExpression } }: Component,
  around: Surroundings,
): Value[] {
  const options = valuesExpression
    ? around.resolve(valuesExpression)
    : typeof valuesKey === 'string' && valuesKey !== ''
      ? around.variable(valuesKey)
      : values;
  return Array.isArray(options)
    ? options.map((option) => (isVariables(option) ? (option.value ?? null) : option))
    : [];
}

const isAmong = (options: readonly Value[], value: Value): boolean =>
  value !== null &&
  (typeof value === 'object'
    ? options.some((option) => equals(option, value) === true)
    : options.includes(value));

const checkChoice: Rule = (value, field, around) =>
  isAmong(optionsOf(field, around), value) ? undefined : 'must be one of its options';

const checkChoices: Rule = (value, field, around) => {
  const options = optionsOf(field, around);
  const fits =
    Array.isArray(value) &&
    value.length <= options.length &&
    new Set(value).size === value.length &&
    value.every((item) => isAmong(options, item));
  return fits ? undefined : 'must be a list of its options, each at most once';
};

const RULES = new Map<string, Rule>([
  ['textfield', checkText],
  ['textarea', checkText],
  ['number', checkNumber],
  ['checkbox', (value) => (typeof value === 'boolean' ? undefined : 'must be true or false')],
  ['datetime', checkDate],
  ['select', checkChoice],
  ['radio', checkChoice],
  ['checklist', checkChoices],
  ['taglist', checkChoices],
]);

/** What a control holds before anyone touches it. */
export function isBlank(value: Value | undefined, { type }: Component): boolean {
  if (value === undefined || value === null) return true;
  if (type === 'checkbox') return value === false;
  const isList = ['checklist', 'taglist', 'dynamiclist', 'filepicker'].includes(type);
  return isList ? Array.isArray(value) && value.length === 0 : value === '';
}

/** What is wrong with a value, if anything. A field of a type that is not known here takes any. */
export function findFault(
  value: Value | undefined,
  field: Component,
  around: Surroundings,
): string | undefined {
  if (value !== undefined && !isBlank(value, field)) return RULES.get(field.type)?.(value, field, around);
  return memberOf(field.settings, 'validate', 'required') === true ? 'is required' : undefined;
}
