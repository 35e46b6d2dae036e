import { spend } from '../work.js';
import { civilOf } from './calendar.js';
import { DAY, type FeelTemporal, NANOS_PER_SECOND, TEMPORAL_STEPS, type Zone } from './values.js';

function pad(number: number, width = 2): string {
  return String(number).padStart(width, '0');
}

function fraction(nanos: number): string {
  return nanos === 0 ? '' : `.${pad(nanos, 9).replace(/0+$/, '')}`;
}

function dateText(epochDay: number): string {
  const { year, month, day } = civilOf(epochDay);
  const yearText = year >= 0 && year <= 9999 ? pad(year, 4) : (year < 0 ? '-' : '+') + pad(Math.abs(year), 6);
  return `${yearText}-${pad(month)}-${pad(day)}`;
}

function clockText(nanoOfDay: number): string {
  const seconds = Math.floor(nanoOfDay / NANOS_PER_SECOND);
  const whole = `${pad(Math.floor(seconds / 3600))}:${pad(Math.floor(seconds / 60) % 60)}:${pad(seconds % 60)}`;
  return whole + fraction(nanoOfDay % NANOS_PER_SECOND);
}

function offsetText({ offsetSeconds }: Zone): string {
  const clock = clockText(Math.abs(offsetSeconds) * NANOS_PER_SECOND);
  return (offsetSeconds < 0 ? '-' : '+') + (offsetSeconds % 60 === 0 ? clock.slice(0, 5) : clock);
}

function zoneText(zone: Zone | null): string {
  if (!zone) return '';
  if (zone.name !== null) return `@${zone.name}`;
  return zone.offsetSeconds === 0 ? 'Z' : offsetText(zone);
}

function unit(count: number, letter: string): string {
  return count === 0 ? '' : `${count}${letter}`;
}

function dayTimeText(nanos: bigint): string {
  if (nanos === 0n) return 'PT0S';
  if (nanos < 0n) return `-${dayTimeText(-nanos)}`;
  const rest = Number(nanos % DAY);
  const seconds = Math.floor(rest / NANOS_PER_SECOND);
  const secondsText =
    rest % (60 * NANOS_PER_SECOND) === 0 ? '' : `${seconds % 60}${fraction(rest % NANOS_PER_SECOND)}S`;
  const clock =
    unit(Math.floor(seconds / 3600), 'H') + unit(Math.floor(seconds / 60) % 60, 'M') + secondsText;
  return `P${unit(Number(nanos / DAY), 'D')}${clock === '' ? '' : `T${clock}`}`;
}

function yearMonthText(months: number): string {
  if (months === 0) return 'P0M';
  if (months < 0) return `-${yearMonthText(-months)}`;
  return `P${unit(Math.floor(months / 12), 'Y')}${unit(months % 12, 'M')}`;
}

/** FEEL's own notation, which `string()` gives: `2031-05-06T10:00:00@Europe/Berlin`. */
export function formatFeel(value: FeelTemporal): string {
  spend(TEMPORAL_STEPS);
  switch (value.type) {
    case 'date':
      return dateText(value.epochDay);
    case 'time':
      return clockText(value.nanoOfDay) + zoneText(value.zone);
    case 'date and time':
      return `${dateText(value.epochDay)}T${clockText(value.nanoOfDay)}${zoneText(value.zone)}`;
    case 'days and time duration':
      return dayTimeText(value.nanos);
    case 'years and months duration':
      return yearMonthText(value.months);
  }
}

/** Text that Temporal can parse: `2031-05-06T10:00:00+02:00[Europe/Berlin]`. */
export function formatIso(value: FeelTemporal): string {
  // Temporal refuses a time of day that ends in Z.
  if (value.type === 'time' && value.zone) return clockText(value.nanoOfDay) + offsetText(value.zone);
  const text = formatFeel(value);
  if (value.type !== 'date and time' || !value.zone?.name) return text;
  return `${text.slice(0, text.indexOf('@'))}${offsetText(value.zone)}[${value.zone.name}]`;
}
