// Each parser gives null for text that is not of its type, or names a day, time or zone that does not exist.
import { spend } from '../work.js';
import { exactEpochDayOf } from './calendar.js';
import {
  dateOf,
  dayTimeOf,
  type DayTimeDuration,
  type FeelDate,
  FeelDateTime,
  type FeelTemporal,
  FeelTime,
  NANOS_PER_SECOND,
  positionOf,
  TEMPORAL_STEPS,
  type YearMonthDuration,
  yearMonthOf,
} from './values.js';
import { atMoment, onWall, parseOffset, standardZone, zoneAt } from './zones.js';

const DATE = /^([+-]?\d{4,6})-(\d\d)-(\d\d)$/;
const TIME =
  /^T?(\d\d):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,30}))?)?([Zz]|[+-][\d:]{2,8})?(?:@(.{1,64})|\[(.{1,64})\])?$/;
const YEAR_MONTH = /^(-?)P(?=.)(?:(-?\d{1,20})Y)?(?:(-?\d{1,20})M)?$/;
const DAY_TIME =
  /^(-?)P(?=.)(?:(-?\d{1,20})W)?(?:(-?\d{1,20})D)?(?:T(?=.)(?:(-?\d{1,20})H)?(?:(-?\d{1,20})M)?(?:(-?\d{1,20})(?:\.(\d{0,30}))?S)?)?$/;

interface Clock {
  /** A whole day for 24:00:00. */
  readonly nanoOfDay: number;
  readonly offset: string | undefined;
  readonly zoneName: string | undefined;
}

function nanosOfFraction(digits = ''): number {
  return Number(digits.padEnd(9, '0').slice(0, 9));
}

function parseClock(text: string): Clock | null {
  spend(TEMPORAL_STEPS);
  const [, hour, minute, second = 0, fraction, offset, atName, bracketName] = TIME.exec(text) ?? [];
  const seconds = Number(hour) * 3600 + Number(minute) * 60 + Number(second);
  const nanoOfDay = seconds * NANOS_PER_SECOND + nanosOfFraction(fraction);
  if (!(nanoOfDay <= 86_400 * NANOS_PER_SECOND) || (offset !== undefined && atName !== undefined))
    return null;
  return { nanoOfDay, offset, zoneName: atName ?? bracketName };
}

export function parseDate(text: string): FeelDate | null {
  spend(TEMPORAL_STEPS);
  const [, year, month, day] = DATE.exec(text) ?? [];
  return dateOf(exactEpochDayOf(Number(year), Number(month), Number(day)));
}

export function parseTime(text: string): FeelTime | null {
  const clock = parseClock(text);
  if (!clock) return null;
  const nanoOfDay = clock.nanoOfDay % (86_400 * NANOS_PER_SECOND);
  const zoneText = clock.offset ?? clock.zoneName;
  if (zoneText === undefined) return new FeelTime(nanoOfDay, null);
  const zone = standardZone(zoneText);
  return zone && new FeelTime(nanoOfDay, zone);
}

/** A date alone stands for its midnight. */
export function parseDateTime(text: string): FeelDateTime | null {
  const split = text.slice(0, 14).indexOf('T');
  const date = parseDate(split < 0 ? text : text.slice(0, split));
  const clock = parseClock(split < 0 ? '00:00' : text.slice(split));
  if (!date || !clock) return null;
  const { epochDay, nanoOfDay } = atMoment(positionOf(date) + BigInt(clock.nanoOfDay), null);
  const { offset, zoneName } = clock;
  if (offset === undefined) {
    const zone =
      zoneName === undefined ? null : (parseOffset(zoneName) ?? { offsetSeconds: 0, name: zoneName });
    return onWall(epochDay, nanoOfDay, zone);
  }
  const fixed = parseOffset(offset);
  if (!fixed) return null;
  const written = new FeelDateTime(epochDay, nanoOfDay, fixed);
  if (zoneName === undefined) return written;
  // With both, the offset fixes the moment and the zone says how to show it.
  const zone = zoneAt(positionOf(written), zoneName);
  return zone && atMoment(positionOf(written), zone);
}

/** Java writes a negative duration with a sign on each part, as in `PT-5H-30M`, so that is read too. */
export function parseDuration(text: string): DayTimeDuration | YearMonthDuration | null {
  spend(TEMPORAL_STEPS);
  const yearMonth = YEAR_MONTH.exec(text);
  if (yearMonth) {
    const [, sign, years = 0, months = 0] = yearMonth;
    return yearMonthOf((Number(years) * 12 + Number(months)) * (sign ? -1 : 1));
  }
  const dayTime = DAY_TIME.exec(text);
  if (!dayTime) return null;
  const [, sign, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = '0', fraction] = dayTime;
  const allHours = (BigInt(weeks) * 7n + BigInt(days)) * 24n + BigInt(hours);
  const allSeconds = (allHours * 60n + BigInt(minutes)) * 60n + BigInt(seconds);
  const part = nanosOfFraction(fraction) * (seconds.startsWith('-') ? -1 : 1);
  const nanos = allSeconds * BigInt(NANOS_PER_SECOND) + BigInt(part);
  return dayTimeOf(sign ? -nanos : nanos);
}

/** The text of an `@"…"` literal, whose form gives its type. */
export function parseTemporal(text: string): FeelTemporal | null {
  return parseDate(text) ?? parseDuration(text) ?? parseTime(text) ?? parseDateTime(text);
}
