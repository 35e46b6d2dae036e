import { spend } from '../work.js';
import { civilOf, weekdayOf } from './calendar.js';
import {
  DAY,
  DayTimeDuration,
  type FeelTemporal,
  NANOS_PER_SECOND,
  offsetNanosOf,
  type Zone,
} from './values.js';

type Property = number | string | DayTimeDuration | null | undefined;

const NANOS_PER_MINUTE = 60 * NANOS_PER_SECOND;
const NANOS_PER_HOUR = 60 * NANOS_PER_MINUTE;

function dateProperty(epochDay: number, name: string): Property {
  if (name === 'weekday') return weekdayOf(epochDay);
  return name === 'year' || name === 'month' || name === 'day' ? civilOf(epochDay)[name] : undefined;
}

/** Adding zero turns the -0 of a negative duration into 0. */
function clockPart(nanos: number, unit: string): number | undefined {
  if (unit === 'hour') return Math.trunc(nanos / NANOS_PER_HOUR) + 0;
  if (unit === 'minute') return (Math.trunc(nanos / NANOS_PER_MINUTE) % 60) + 0;
  return unit === 'second' ? (Math.trunc(nanos / NANOS_PER_SECOND) % 60) + 0 : undefined;
}

function timeProperty(nanoOfDay: number, zone: Zone | null, name: string): Property {
  if (name === 'time offset') return zone && new DayTimeDuration(BigInt(offsetNanosOf(zone)));
  if (name === 'timezone') return zone?.name ?? null;
  return clockPart(nanoOfDay, name);
}

/** Undefined if the type has no such property. */
export function temporalProperty(value: FeelTemporal, name: string): Property {
  spend(2);
  switch (value.type) {
    case 'date':
      return dateProperty(value.epochDay, name);
    case 'time':
      return timeProperty(value.nanoOfDay, value.zone, name);
    case 'date and time':
      return dateProperty(value.epochDay, name) ?? timeProperty(value.nanoOfDay, value.zone, name);
    case 'days and time duration':
      if (name === 'days') return Number(value.nanos / DAY);
      return name.endsWith('s') ? clockPart(Number(value.nanos % DAY), name.slice(0, -1)) : undefined;
    case 'years and months duration':
      if (name === 'years') return Math.trunc(value.months / 12) + 0;
      return name === 'months' ? (value.months % 12) + 0 : undefined;
  }
}
