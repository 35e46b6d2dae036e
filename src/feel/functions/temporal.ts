import type { Numeric } from '../../protocol/index.js';
import { isInteger, isNumeric, multiplyNumbers, toInteger } from '../numbers.js';
import { nullBecause } from '../reasons.js';
import { negateDuration } from '../temporal/arithmetic.js';
import {
  civilOf,
  dayOfYear,
  epochDayOf,
  exactEpochDayOf,
  weekdayOf,
  weekOfYear,
} from '../temporal/calendar.js';
import { formatFeel } from '../temporal/format.js';
import { asTemporal, fromEpochMs } from '../temporal/host.js';
import { parseDate, parseDateTime, parseDuration, parseTime } from '../temporal/parse.js';
import {
  dateOf,
  type DayTimeDuration,
  FeelDate,
  FeelDateTime,
  type FeelTemporal,
  FeelTime,
  NANOS_PER_SECOND,
  positionOf,
  TEMPORAL_STEPS,
  YearMonthDuration,
} from '../temporal/values.js';
import { atMoment, OFFSET_SECONDS_MAX, onWall, zoneAt } from '../temporal/zones.js';
import type { FeelValue } from '../values.js';
import { spend } from '../work.js';
import { type BuiltIn, define, type Kind, kind, number, optional, text } from './signature.js';

const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

function temporal<Type extends FeelTemporal['type']>(
  ...types: Type[]
): Kind<Extract<FeelTemporal, { type: Type }>> {
  return kind(`a ${types.join(' or a ')}`, (value) => {
    spend(TEMPORAL_STEPS / 2);
    const converted = asTemporal(value);
    return types.includes(converted?.type as Type)
      ? (converted as Extract<FeelTemporal, { type: Type }>)
      : undefined;
  });
}

const day = temporal('date', 'date and time');
const dayTime = temporal('days and time duration');
const duration = temporal('days and time duration', 'years and months duration');
const whole = kind('a whole number', (value) =>
  isNumeric(value) && isInteger(value) ? toInteger(value) : undefined,
);

function valid(name: string, value: FeelValue): FeelValue {
  return value ?? nullBecause(`${name}() was not given a valid ${name}`);
}

function timeOf(
  hour: number,
  minute: number,
  second: Numeric,
  offset: DayTimeDuration | null,
): FeelTime | null {
  const nanos = toInteger(multiplyNumbers(second, NANOS_PER_SECOND));
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || nanos < 0 || nanos >= 60 * NANOS_PER_SECOND)
    return null;
  const zone = offset && { offsetSeconds: Number(offset.nanos) / NANOS_PER_SECOND, name: null };
  if (zone && !(Number.isInteger(zone.offsetSeconds) && Math.abs(zone.offsetSeconds) <= OFFSET_SECONDS_MAX))
    return null;
  return new FeelTime((hour * 60 + minute) * 60 * NANOS_PER_SECOND + nanos, zone);
}

/** A local date and time is taken to be in UTC, so that the answer is the same on every node. */
function inZone(value: FeelDateTime, name: string): FeelValue {
  const zone = zoneAt(positionOf(value), name);
  return zone
    ? atMoment(positionOf(value), zone)
    : nullBecause('date and time() was given a time zone that does not exist');
}

function monthsBetween(from: FeelDate | FeelDateTime, to: FeelDate | FeelDateTime): YearMonthDuration {
  const first = civilOf(from.epochDay);
  const last = civilOf(to.epochDay);
  const months = (last.year - first.year) * 12 + last.month - first.month;
  const isShort = months * (last.day - first.day) < 0;
  return new YearMonthDuration(isShort ? months - Math.sign(months) : months);
}

export const TEMPORAL_FUNCTIONS: readonly BuiltIn[] = [
  define('date', [text('from')], (from) => valid('date', parseDate(from))),
  define('date', [day('from')], (from) => new FeelDate(from.epochDay)),
  define('date', [whole('year'), whole('month'), whole('day')], (year, month, dayOfMonth) =>
    valid('date', dateOf(exactEpochDayOf(year, month, dayOfMonth))),
  ),
  define('time', [text('from')], (from) => valid('time', parseTime(from))),
  define(
    'time',
    [temporal('date and time', 'time')('from')],
    (from) => new FeelTime(from.nanoOfDay, from.zone),
  ),
  define(
    'time',
    [whole('hour'), whole('minute'), number('second'), optional(dayTime('offset'))],
    (hour, minute, second, offset) => valid('time', timeOf(hour, minute, second, offset)),
  ),
  define('date and time', [text('from')], (from) => valid('date and time', parseDateTime(from))),
  define('date and time', [day('from')], (from) =>
    from instanceof FeelDate ? new FeelDateTime(from.epochDay, 0, null) : from,
  ),
  define('date and time', [day('date'), temporal('time')('time')], (date, time) =>
    onWall(date.epochDay, time.nanoOfDay, time.zone),
  ),
  define('date and time', [temporal('date and time')('date'), text('timezone')], inZone),
  define('duration', [text('from')], (from) => valid('duration', parseDuration(from))),
  define('duration', [duration('from')], (from) => from),
  define('years and months duration', [day('from'), day('to')], monthsBetween),
  define('now', [], (context) => fromEpochMs(context.now)),
  define('today', [], (context) => new FeelDate(fromEpochMs(context.now).epochDay)),
  define('day of week', [day('date')], ({ epochDay }) => WEEKDAYS[weekdayOf(epochDay) - 1] ?? null),
  define('day of year', [day('date')], ({ epochDay }) => dayOfYear(epochDay)),
  define('week of year', [day('date')], ({ epochDay }) => weekOfYear(epochDay)),
  define('month of year', [day('date')], ({ epochDay }) => MONTHS[civilOf(epochDay).month - 1] ?? null),
  define('last day of month', [day('date')], ({ epochDay }) => {
    const { year, month } = civilOf(epochDay);
    return dateOf(epochDayOf(year, month + 1, 0));
  }),
  define('abs', [duration('n')], (value) => (positionOf(value) < 0n ? negateDuration(value) : value)),
  // The ISO 8601 repeating interval that a timer's cycle takes.
  define('cycle', [duration('interval')], (interval) => `R/${formatFeel(interval)}`),
  define('cycle', [optional(whole('repetitions')), duration('interval')], (times, interval) =>
    times !== null && times < 0
      ? nullBecause('cycle() cannot repeat fewer than zero times')
      : `R${times ?? ''}/${formatFeel(interval)}`,
  ),
];
