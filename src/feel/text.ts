// Values as text: FEEL's own notation, and JSON.
import { formatNumber, isNumeric } from './numbers.js';
import { formatFeel, formatIso } from './temporal/format.js';
import { isFeelTemporal } from './temporal/values.js';
import { asTemporal } from './temporal/host.js';
import { FeelFunction, FeelRange, type FeelValue, isEntries } from './values.js';
import { spend, spendOnText } from './work.js';

const PART_STEPS = 3;

/** Joins text once its length is paid for. */
export function joinText(parts: readonly string[], delimiter: string): string {
  spend(parts.length);
  spendOnText(parts.reduce((length, part) => length + part.length + delimiter.length, 0));
  return parts.join(delimiter);
}

function quote(text: string): string {
  // A control character grows to six when it is escaped.
  spendOnText(3 * text.length);
  return JSON.stringify(text);
}

function formatRange({ start, end, startIncluded, endIncluded }: FeelRange): string {
  if (start === null) return `${endIncluded ? '<=' : '<'} ${formatPart(end)}`;
  if (end === null) return `${startIncluded ? '>=' : '>'} ${formatPart(start)}`;
  return `${startIncluded ? '[' : '('}${formatPart(start)}..${formatPart(end)}${endIncluded ? ']' : ')'}`;
}

function formatPart(value: FeelValue): string {
  spend(PART_STEPS);
  return typeof value === 'string' ? quote(value) : formatValue(value);
}

/** What `string()` gives. Strings are quoted only inside a list, a context or a range. */
export function formatValue(value: FeelValue): string {
  if (typeof value === 'string') return value;
  if (value === null || typeof value === 'boolean') return String(value);
  if (isNumeric(value)) return formatNumber(value);
  if (Array.isArray(value)) return `[${joinText(value.map(formatPart), ', ')}]`;
  if (isEntries(value)) {
    const entries = Object.entries(value).map(([name, entry]) => `${name}:${formatPart(entry)}`);
    return `{${joinText(entries, ', ')}}`;
  }
  if (value instanceof FeelRange) return formatRange(value);
  if (value instanceof FeelFunction) return `function(${joinText(value.parameters, ', ')})`;
  if (value instanceof Uint8Array) {
    spendOnText(2 * value.length);
    return Buffer.from(value).toString('base64');
  }
  if (isFeelTemporal(value)) return formatFeel(value);
  const temporal = asTemporal(value);
  return temporal ? formatFeel(temporal) : value.toJSON();
}

export function formatJson(value: FeelValue): string {
  spend(PART_STEPS);
  if (value === null || typeof value === 'boolean' || isNumeric(value)) return formatValue(value);
  if (Array.isArray(value)) return `[${joinText(value.map(formatJson), ',')}]`;
  if (isEntries(value)) {
    const entries = Object.entries(value).map(([name, entry]) => `${formatJson(name)}:${formatJson(entry)}`);
    return `{${joinText(entries, ',')}}`;
  }
  if (value instanceof FeelRange || value instanceof FeelFunction) return 'null';
  const temporal = asTemporal(value);
  return quote(temporal ? formatIso(temporal) : formatValue(value));
}
