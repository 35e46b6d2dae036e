// Each operation gives undefined where FEEL does not define it for the types, and null if it goes out of range.
import { Decimal, narrowInteger, type Numeric } from '../../protocol/index.js';
import { compareNumbers, divideNumbers, toDecimal } from '../numbers.js';
import { nullBecause } from '../reasons.js';
import { spend } from '../work.js';
import { addMonths, EPOCH_DAY_MAX } from './calendar.js';
import {
  dateOf,
  DayTimeDuration,
  dayTimeOf,
  type FeelDateTime,
  type FeelTemporal,
  FeelTime,
  positionOf,
  shareScale,
  splitNanos,
  TEMPORAL_STEPS,
  YearMonthDuration,
  yearMonthOf,
} from './values.js';
import { atMoment, onWall, zoneAt } from './zones.js';

export type Duration = DayTimeDuration | YearMonthDuration;

export function isDuration(value: unknown): value is Duration {
  return value instanceof DayTimeDuration || value instanceof YearMonthDuration;
}

function inRange<T>(result: T | null): T | null {
  return result === null ? nullBecause('a date or duration is out of range') : result;
}

export function negateDuration(value: Duration): Duration {
  return value instanceof DayTimeDuration
    ? new DayTimeDuration(-value.nanos)
    : new YearMonthDuration(0 - value.months);
}

/** A day is 24 hours here, also across a change of the clocks. */
function later(value: FeelDateTime, nanos: bigint): FeelDateTime | null {
  const moment = positionOf(value) + nanos;
  const result = atMoment(moment, value.zone);
  if (Math.abs(result.epochDay) > EPOCH_DAY_MAX) return null;
  if (!value.zone?.name) return result;
  const zone = zoneAt(moment, value.zone.name);
  return zone && atMoment(moment, zone);
}

function plusNanos(value: FeelTemporal, nanos: bigint): FeelTemporal | null | undefined {
  switch (value.type) {
    case 'date':
      return dateOf(splitNanos(positionOf(value) + nanos)[0]);
    case 'time':
      return new FeelTime(splitNanos(BigInt(value.nanoOfDay) + nanos)[1], value.zone);
    case 'date and time':
      return later(value, nanos);
    case 'days and time duration':
      return dayTimeOf(value.nanos + nanos);
    default:
      return undefined;
  }
}

function plusMonths(value: FeelTemporal, months: number): FeelTemporal | null | undefined {
  switch (value.type) {
    case 'date':
      return dateOf(addMonths(value.epochDay, months));
    case 'date and time':
      return onWall(addMonths(value.epochDay, months), value.nanoOfDay, value.zone);
    case 'years and months duration':
      return yearMonthOf(value.months + months);
    default:
      return undefined;
  }
}

export function addTemporals(left: FeelTemporal, right: FeelTemporal): FeelTemporal | null | undefined {
  if (!isDuration(right)) return isDuration(left) ? addTemporals(right, left) : undefined;
  spend(TEMPORAL_STEPS);
  return inRange(
    right instanceof DayTimeDuration ? plusNanos(left, right.nanos) : plusMonths(left, right.months),
  );
}

export function subtractTemporals(left: FeelTemporal, right: FeelTemporal): FeelTemporal | null | undefined {
  if (isDuration(right)) return addTemporals(left, negateDuration(right));
  if (left.type !== right.type) return undefined;
  if (!shareScale(left, right))
    return nullBecause(`a local ${left.type} cannot be mixed with one that has an offset`);
  return inRange(dayTimeOf(positionOf(left) - positionOf(right)));
}

/** Whatever is less than a month, or than a nanosecond, is cut off. */
function resized(like: Duration, size: Decimal): Duration | null {
  if (!size.isFinite() || size.e > 30) return inRange(null);
  // Rounding first lets a third of a year be four months, though a third has only 34 digits.
  const whole = size.toSignificantDigits(30).toFixed(0, Decimal.ROUND_DOWN);
  return inRange(like instanceof DayTimeDuration ? dayTimeOf(BigInt(whole)) : yearMonthOf(Number(whole)));
}

export function multiplyDuration(value: Duration, factor: Numeric): Duration | null {
  return resized(value, toDecimal(positionOf(value)).times(toDecimal(factor)));
}

export function divideDuration(value: Duration, divisor: Numeric): Duration | null {
  if (compareNumbers(divisor, 0) === 0) return nullBecause('a duration cannot be divided by zero');
  return resized(value, toDecimal(positionOf(value)).dividedBy(toDecimal(divisor)));
}

export function ratioOfDurations(left: Duration, right: Duration): Numeric | null | undefined {
  if (left.type !== right.type) return undefined;
  return divideNumbers(narrowInteger(positionOf(left)), narrowInteger(positionOf(right)));
}
