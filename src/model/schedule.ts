// The texts of timers: ISO 8601 dates and durations.
import { Temporal } from 'temporal-polyfill';
import { LIMITS } from '../protocol/index.js';

function parseDuration(text: string): Temporal.Duration {
  try {
    return Temporal.Duration.from(text);
  } catch {
    throw new Error('is not an ISO 8601 duration such as PT30S');
  }
}

function parseDate(text: string): number {
  try {
    // An offset says which moment is meant even if the zone's rules have changed since.
    return text.endsWith(']')
      ? Temporal.ZonedDateTime.from(text, { offset: 'use' }).epochMilliseconds
      : Temporal.Instant.from(text).epochMilliseconds;
  } catch {
    throw new Error('is not an ISO 8601 date and time with an offset or zone, such as 2030-01-31T09:00:00Z');
  }
}

export type TimerForm = 'date' | 'duration';

/** Gives the moment at which a timer that is set at `now` is due. */
export type Schedule = (now: number) => number;

/** Throws with the reason if the text is not of its form. */
export function parseSchedule(form: TimerForm, text: string): Schedule {
  if (form === 'date') {
    const dueAt = Math.max(0, parseDate(text));
    return () => dueAt;
  }
  const duration = parseDuration(text);
  if (duration.sign < 0) return (now) => now;
  const { years, months, weeks, days, hours, minutes, seconds, milliseconds } = duration;
  const fixedMs = ((((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
  if (fixedMs + (years * 12 + months) * 30 * 86_400_000 > LIMITS.delayMsMax) {
    throw new Error('is longer than a hundred years');
  }
  if (years === 0 && months === 0) return (now) => now + fixedMs;
  return (now) =>
    Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO('UTC').add(duration).epochMilliseconds;
}
