// Between FEEL's temporal types and the `Date` and Temporal objects that variables hold.
import { Temporal } from 'temporal-polyfill';
import type { TemporalValue } from '../../protocol/index.js';
import { spend } from '../work.js';
import { epochDayOf, MS_PER_DAY } from './calendar.js';
import { formatIso } from './format.js';
import {
  DayTimeDuration,
  FeelDate,
  FeelDateTime,
  type FeelTemporal,
  FeelTime,
  isFeelTemporal,
  NANOS_PER_SECOND,
  positionOf,
  UTC,
  YearMonthDuration,
} from './values.js';
import { atMoment, zoneOf } from './zones.js';

const READ_STEPS = 40;
const WRITE_STEPS = 200;

export function fromEpochMs(epochMs: number): FeelDateTime {
  const epochDay = Math.floor(epochMs / MS_PER_DAY);
  return new FeelDateTime(epochDay, Math.round((epochMs - epochDay * MS_PER_DAY) * 1e6), UTC);
}

function dayOf(value: Temporal.PlainDate | Temporal.PlainDateTime): number {
  const { year, month, day } = value.calendarId === 'iso8601' ? value : value.withCalendar('iso8601');
  return epochDayOf(year, month, day);
}

function timeOf(value: Temporal.PlainTime | Temporal.PlainDateTime): number {
  const seconds = value.hour * 3600 + value.minute * 60 + value.second;
  return seconds * NANOS_PER_SECOND + value.millisecond * 1e6 + value.microsecond * 1e3 + value.nanosecond;
}

function fromDuration(value: Temporal.Duration): FeelTemporal | null {
  const months = value.years * 12 + value.months;
  const hours = BigInt(value.weeks * 7 + value.days) * 24n + BigInt(value.hours);
  const seconds = (hours * 60n + BigInt(value.minutes)) * 60n + BigInt(value.seconds);
  const micros = (seconds * 1000n + BigInt(value.milliseconds)) * 1000n + BigInt(value.microseconds);
  const nanos = micros * 1000n + BigInt(value.nanoseconds);
  if (months === 0) return new DayTimeDuration(nanos);
  return nanos === 0n ? new YearMonthDuration(months) : null;
}

/** Converts only where an operator or function needs it, so that a value merely passed on stays as it was. */
export function asTemporal(value: unknown): FeelTemporal | null {
  if (typeof value !== 'object' || value === null) return null;
  if (isFeelTemporal(value)) return value;
  if (value instanceof Date) return fromEpochMs(value.getTime());
  const host = value as Partial<TemporalValue>;
  if (!host[Symbol.toStringTag]?.startsWith('Temporal.')) return null;
  spend(READ_STEPS);
  return fromTemporal(value as TemporalValue);
}

function fromTemporal(value: TemporalValue): FeelTemporal | null {
  switch (value[Symbol.toStringTag]) {
    case 'Temporal.PlainDate':
      return new FeelDate(dayOf(value as Temporal.PlainDate));
    case 'Temporal.PlainTime':
      return new FeelTime(timeOf(value as Temporal.PlainTime), null);
    case 'Temporal.PlainDateTime':
      return new FeelDateTime(
        dayOf(value as Temporal.PlainDateTime),
        timeOf(value as Temporal.PlainDateTime),
        null,
      );
    case 'Temporal.ZonedDateTime':
      return atMoment(
        (value as Temporal.ZonedDateTime).epochNanoseconds,
        zoneOf(value as Temporal.ZonedDateTime),
      );
    case 'Temporal.Instant':
      return atMoment((value as Temporal.Instant).epochNanoseconds, UTC);
    case 'Temporal.Duration':
      return fromDuration(value as Temporal.Duration);
    default:
      return null;
  }
}

/** Gives ISO text where Temporal has no type that fits. */
export function toTemporal(value: FeelTemporal): TemporalValue | string {
  spend(WRITE_STEPS);
  const text = formatIso(value);
  switch (value.type) {
    case 'date':
      return Temporal.PlainDate.from(text);
    case 'time':
      return value.zone ? text : Temporal.PlainTime.from(text);
    case 'date and time': {
      if (!value.zone) return Temporal.PlainDateTime.from(text);
      const { name, offsetSeconds } = value.zone;
      if (name !== null) return new Temporal.ZonedDateTime(positionOf(value), name);
      if (offsetSeconds === 0) return new Temporal.Instant(positionOf(value));
      // Temporal takes only whole minutes as a zone.
      return offsetSeconds % 60 === 0 ? new Temporal.ZonedDateTime(positionOf(value), text.slice(-6)) : text;
    }
    default:
      return Temporal.Duration.from(text);
  }
}
