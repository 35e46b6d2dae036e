// The proleptic Gregorian calendar, on days counted from 1970-01-01.

export const MS_PER_DAY = 86_400_000;
/** Just inside what `Date` and Temporal can hold, whatever the offset: about 270,000 years each way. */
export const EPOCH_DAY_MAX = 99_999_000;

export interface Civil {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export function civilOf(epochDay: number): Civil {
  const date = new Date(epochDay * MS_PER_DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** A month or day out of range carries over, so day 0 is the last of the month before. NaN if far too large. */
export function epochDayOf(year: number, month: number, day: number): number {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  return new Date(0).setUTCFullYear(year, month - 1, day) / MS_PER_DAY;
}

/** NaN unless the calendar has such a day. */
export function exactEpochDayOf(year: number, month: number, day: number): number {
  const epochDay = epochDayOf(year, month, day);
  const civil = civilOf(epochDay);
  return civil.year === year && civil.month === month && civil.day === day ? epochDay : NaN;
}

/** The 31st becomes the last day of a shorter month. */
export function addMonths(epochDay: number, months: number): number {
  const { year, month, day } = civilOf(epochDay);
  return Math.min(epochDayOf(year, month + months, day), epochDayOf(year, month + months + 1, 0));
}

/** 1 is Monday. */
export function weekdayOf(epochDay: number): number {
  return ((((epochDay + 3) % 7) + 7) % 7) + 1;
}

export function dayOfYear(epochDay: number): number {
  return epochDay - epochDayOf(civilOf(epochDay).year, 1, 0);
}

/** By ISO 8601, a week belongs to the year that its Thursday is in. */
export function weekOfYear(epochDay: number): number {
  return Math.ceil(dayOfYear(epochDay + 4 - weekdayOf(epochDay)) / 7);
}
