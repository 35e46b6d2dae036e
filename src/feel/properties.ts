import { nullBecause, wrongType } from './reasons.js';
import { asTemporal } from './temporal/host.js';
import { temporalProperty } from './temporal/properties.js';
import { entryOf, FeelRange, type FeelValue, isEntries } from './values.js';
import { spend } from './work.js';

function rangeProperty(range: FeelRange, name: string): FeelValue | undefined {
  if (name === 'start' || name === 'end') return range[name];
  if (name === 'start included') return range.startIncluded;
  return name === 'end included' ? range.endIncluded : undefined;
}

function builtInProperty(value: FeelValue, name: string): FeelValue | undefined {
  if (value instanceof FeelRange) return rangeProperty(value, name);
  const temporal = asTemporal(value);
  return temporal ? temporalProperty(temporal, name) : undefined;
}

/** Makes the function behind `.name`, which on a list reads that property of each item. */
export function propertyReader(name: string): (value: FeelValue) => FeelValue {
  const noEntry = `there is no entry '${name}' in the context`;
  const noProperty = `% has no property '${name}'`;
  return function read(value: FeelValue): FeelValue {
    if (isEntries(value)) {
      const entry = entryOf(value, name);
      return entry === undefined ? nullBecause(noEntry) : entry;
    }
    if (Array.isArray(value)) {
      spend(1 + value.length);
      return value.map(read);
    }
    const property = builtInProperty(value, name);
    return property === undefined ? wrongType(noProperty, value) : property;
  };
}
