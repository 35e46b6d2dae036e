import { setProperty } from '../../protocol/index.js';
import { nullBecause, wrongType } from '../reasons.js';
import { type Entries, entryOf, type FeelValue, isEntries } from '../values.js';
import { spend, spendOnKey } from '../work.js';
import { anything, type BuiltIn, define, entries, listOf, spread, text } from './signature.js';

const contexts = listOf('contexts', isEntries);
const keyPath = listOf('strings', (item) => typeof item === 'string');

function put(target: Entries, key: string, value: FeelValue): Entries {
  spendOnKey(key);
  setProperty(target, key, value);
  return target;
}

function merge(sources: Entries[]): Entries {
  const merged: Entries = {};
  for (const source of sources) {
    for (const key of Object.keys(source)) put(merged, key, source[key] ?? null);
  }
  return merged;
}

function valueAt(source: Entries, keys: string[]): FeelValue {
  let value: FeelValue | undefined = keys.length > 0 ? source : undefined;
  for (const key of keys) {
    spendOnKey(key);
    value = isEntries(value) ? entryOf(value, key) : undefined;
  }
  return value === undefined ? nullBecause('get value() found no such entry') : value;
}

/** Whatever lies on the way and is not a context is replaced by one. */
function putAt(source: Entries, keys: string[], value: FeelValue, depth = 0): FeelValue {
  const key = keys[depth];
  if (key === undefined) return nullBecause('context put() needs at least one key');
  if (depth === keys.length - 1) return put(merge([source]), key, value);
  const inner = entryOf(source, key);
  return put(merge([source]), key, putAt(isEntries(inner) ? inner : {}, keys, value, depth + 1));
}

function toPairs(source: Entries): FeelValue {
  const keys = Object.keys(source);
  spend(3 * keys.length);
  return keys.map((key) => ({ key, value: source[key] ?? null }));
}

function fromPairs(pairs: Entries[]): FeelValue {
  const result: Entries = {};
  for (const pair of pairs) {
    const key = entryOf(pair, 'key') ?? null;
    const value = entryOf(pair, 'value');
    if (typeof key !== 'string')
      return wrongType("each 'key' given to context() must be a string, not %", key);
    if (value === undefined) return nullBecause("an entry given to context() has no 'value'");
    put(result, key, value);
  }
  return result;
}

export const CONTEXT_FUNCTIONS: readonly BuiltIn[] = [
  // Camunda calls the parameter `context`, and DMN calls it `m`.
  ...['context', 'm'].flatMap((name) => [
    define('get value', [entries(name), text('key')], (source, key) => valueAt(source, [key])),
    define('get entries', [entries(name)], toPairs),
  ]),
  define('get value', [entries('context'), keyPath('keys')], valueAt),
  define('context', [contexts('entries')], fromPairs),
  ...['context put', 'put'].map((name) =>
    define(name, [entries('context'), text('key'), anything('value')], (source, key, value) =>
      putAt(source, [key], value),
    ),
  ),
  define('context put', [entries('context'), keyPath('keys'), anything('value')], (source, keys, value) =>
    putAt(source, keys, value),
  ),
  ...['context merge', 'put all'].map((name) => define(name, [spread(contexts('contexts'))], merge)),
];
