import { Temporal } from 'temporal-polyfill';
import { spend } from '../work.js';
import { civilOf, EPOCH_DAY_MAX } from './calendar.js';
import { FeelDateTime, NANOS_PER_SECOND, offsetNanosOf, splitNanos, UTC, type Zone } from './values.js';

/** Asking Temporal about a zone goes through `Intl`. */
const ZONE_STEPS = 500;
const OFFSET = /^([+-])(\d\d)(?::?([0-5]\d)(?::([0-5]\d))?)?$/;
const ZONE_NAME = /^[A-Za-z][\w+/-]{1,63}$/;
export const OFFSET_SECONDS_MAX = 18 * 3600;
/** A time of day has no date to tell summer from winter, so it takes the lesser offset of these two moments. */
const MIDWINTER_AND_MIDSUMMER = [Date.UTC(2025, 0, 1), Date.UTC(2025, 6, 1)].map(
  (ms) => BigInt(ms) * 1_000_000n,
);

export function parseOffset(text: string): Zone | null {
  if (text === 'Z' || text === 'z') return UTC;
  const [, sign, hours, minutes = 0, seconds = 0] = OFFSET.exec(text) ?? [];
  const size = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return size <= OFFSET_SECONDS_MAX ? { offsetSeconds: sign === '-' ? 0 - size : size, name: null } : null;
}

export function zoneOf(zoned: Temporal.ZonedDateTime): Zone {
  const name = zoned.timeZoneId;
  return {
    offsetSeconds: zoned.offsetNanoseconds / NANOS_PER_SECOND,
    name: ZONE_NAME.test(name) ? name : null,
  };
}

function ask(name: string, question: () => Temporal.ZonedDateTime): Temporal.ZonedDateTime | null {
  spend(ZONE_STEPS);
  if (!ZONE_NAME.test(name)) return null;
  try {
    return question();
  } catch {
    // Looking for a zone that does not exist is slow, and is not remembered.
    spend(ZONE_STEPS);
    return null;
  }
}

/** The zone as it is at a moment. `name` may also be an offset. Null if there is no such zone. */
export function zoneAt(epochNanos: bigint, name: string): Zone | null {
  const offset = parseOffset(name);
  if (offset) return offset;
  const zoned = ask(name, () => new Temporal.ZonedDateTime(epochNanos, name));
  return zoned && zoneOf(zoned);
}

export function standardZone(name: string): Zone | null {
  const [first, second] = MIDWINTER_AND_MIDSUMMER.map((moment) => zoneAt(moment, name));
  if (!first || !second) return null;
  return first.offsetSeconds <= second.offsetSeconds ? first : second;
}

/** What the clocks of a zone show at a moment. */
export function atMoment(epochNanos: bigint, zone: Zone | null): FeelDateTime {
  return new FeelDateTime(...splitNanos(epochNanos + BigInt(offsetNanosOf(zone))), zone);
}

/** A time that the clocks skip moves forward by the gap, and one that they repeat is taken the first time. */
export function onWall(epochDay: number, nanoOfDay: number, zone: Zone | null): FeelDateTime | null {
  if (!(Math.abs(epochDay) <= EPOCH_DAY_MAX)) return null;
  const name = zone?.name ?? null;
  if (name === null) return new FeelDateTime(epochDay, nanoOfDay, zone);
  const { year, month, day } = civilOf(epochDay);
  const second = Math.floor(nanoOfDay / NANOS_PER_SECOND);
  const clock = [Math.floor(second / 3600), Math.floor(second / 60) % 60, second % 60] as const;
  const zoned = ask(name, () => new Temporal.PlainDateTime(year, month, day, ...clock).toZonedDateTime(name));
  return zoned && atMoment(zoned.epochNanoseconds + BigInt(nanoOfDay % NANOS_PER_SECOND), zoneOf(zoned));
}
