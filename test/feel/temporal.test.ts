import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { describe, expect, it } from 'vitest';
import { evaluate, table } from './evaluate.js';

describe('making temporal values', () => {
  table([
    ['date("2032-02-29")', '2032-02-29'],
    ['date("2031-02-29")', null],
    ['date("0042-01-01").year', 42],
    ['date("-0042-01-01")', '-000042-01-01'],
    ['date(2031, 13, 1)', null],
    ['date(2031, 1.5, 1)', null],
    ['date(day: 2, month: 3, year: 2031)', '2031-03-02'],
    ['date(@"2031-05-06T23:00:00-05:00")', '2031-05-06'],
    ['time("07:05")', '07:05:00'],
    ['time("T07:05:09.120")', '07:05:09.12'],
    ['time("25:00:00")', null],
    ['time("07:00:00+19:00")', null],
    ['time("07:00:00Z")', '07:00:00+00:00'],
    ['string(time("07:00:00Z"))', '07:00:00Z'],
    ['time("07:00:00@Australia/Sydney")', '07:00:00+10:00'],
    ['string(@"07:00:00@Asia/Tokyo")', '07:00:00@Asia/Tokyo'],
    ['time(7, 5, 1.5, @"-PT3H30M")', '07:05:01.5-03:30'],
    ['time(7, 60, 0)', null],
    ['time(now())', '22:30:15.25+00:00'],
    ['date and time("2031-05-06")', '2031-05-06T00:00:00'],
    ['@"2031-12-31T24:00:00"', '2032-01-01T00:00:00'],
    ['@"2031-07-01T10:00:00@Europe/Berlin"', '2031-07-01T10:00:00+02:00[Europe/Berlin]'],
    ['string(@"2031-01-01T10:00:00+01:00[Europe/Berlin]")', '2031-01-01T10:00:00@Europe/Berlin'],
    ['@"2031-03-30T02:30:00@Europe/Berlin"', '2031-03-30T03:30:00+02:00[Europe/Berlin]'],
    ['@"2031-10-26T02:30:00+01:00[Europe/Berlin]".time offset', 'PT1H'],
    ['@"2031-10-26T02:30:00@Europe/Berlin".time offset', 'PT2H'],
    ['@"2031-07-01T10:00:00@Mars/Olympus"', null],
    ['@"soon"', null],
    ['date and time(@"2031-07-01", @"10:00:00@Europe/Lisbon")', '2031-07-01T10:00:00+01:00[Europe/Lisbon]'],
    ['date and time(date: now(), timezone: "Asia/Tokyo")', '2031-05-07T07:30:15.25+09:00[Asia/Tokyo]'],
    ['date and time(@"2031-07-01T10:00:00", "-02:00")', '2031-07-01T08:00:00-02:00'],
    [
      '[@"PT36H", @"P14M", @"-PT0.5S", @"P2W", @"P0D", @"P0Y", @"PT-1H-30M"]',
      ['P1DT12H', 'P1Y2M', '-PT0.5S', 'P14D', 'PT0S', 'P0M', '-PT1H30M'],
    ],
    ['[duration("P"), duration("P1DT"), duration("P1M1D"), duration(5)]', [null, null, null, null]],
    ['[now(), today()]', ['2031-05-06T22:30:15.25Z', '2031-05-06']],
  ]);
});

describe('temporal arithmetic and comparison', () => {
  table([
    ['@"2031-01-31" + @"P1M"', '2031-02-28'],
    ['@"P1D" + @"2031-12-31"', '2032-01-01'],
    ['@"2031-05-06" - @"PT1H"', '2031-05-05'],
    ['@"2031-03-01" - @"2031-02-01"', 'P28D'],
    ['@"23:30:00" + @"PT1H"', '00:30:00'],
    ['@"10:00:00+02:00" - @"10:00:00Z"', '-PT2H'],
    ['@"2031-03-29T12:00:00@Europe/Berlin" + @"P1D"', '2031-03-30T13:00:00+02:00[Europe/Berlin]'],
    ['@"2031-03-01T12:00:00@Europe/Berlin" + @"P1M"', '2031-04-01T12:00:00+02:00[Europe/Berlin]'],
    [
      '[@"PT1H" * 2.5, 3 * @"P5M", @"P1Y" * (1 / 3), @"P1D" / 16, @"P1Y" / 5, -@"P1D"]',
      ['PT2H30M', 'P1Y3M', 'P4M', 'PT1H30M', 'P2M', '-P1D'],
    ],
    [
      '[@"PT90M" / @"PT1H", @"P1Y" / @"P3M", @"P1Y" / @"P1D", @"P1D" / 0, @"P1D" / @"P0D"]',
      [1.5, 4, null, null, null],
    ],
    [
      '[@"P1D" + @"P1M", today() + today(), today() + 1, @"10:00:00" + @"P1M", @"P1D" - today()]',
      [null, null, null, null, null],
    ],
    ['[today() + @"P500000Y", now() + @"P150000000D", @"P1D" * 1e40]', [null, null, null]],
    ['@"2031-05-06T12:00:00+02:00" = @"2031-05-06T10:00:00Z"', true],
    ['is(@"2031-05-06T12:00:00+02:00", @"2031-05-06T10:00:00Z")', false],
    ['@"2031-05-06T12:00:00" < now()', null],
    ['today() = now()', null],
    ['@"PT24H" = @"P1D"', true],
    ['@"P1M" > @"P1D"', null],
    ['today() in [@"2031-05-01"..@"2031-06-01")', true],
    ['max(@"09:00", @"17:00")', '17:00:00'],
  ]);
});

describe('temporal properties and functions', () => {
  table([
    [
      '{t: now(), r: [t.year, t.month, t.day, t.weekday, t.hour, t.minute, t.second, t.time offset]}.r',
      [2031, 5, 6, 2, 22, 30, 15, 'PT0S'],
    ],
    [
      '[@"10:00:00@Asia/Tokyo".timezone, @"10:00:00+09:00".timezone, @"10:00:00".time offset, today().hour]',
      ['Asia/Tokyo', null, null, null],
    ],
    ['{d: @"-P2DT3H4S", r: [d.days, d.hours, d.minutes, d.seconds, d.years]}.r', [-2, -3, 0, -4, null]],
    ['[@"P26M".years, @"P26M".months]', [2, 2]],
    [
      '[day of week(now()), month of year(date: today()), last day of month(@"2032-02-03")]',
      ['Tuesday', 'May', '2032-02-29'],
    ],
    ['years and months duration(@"2030-01-20", @"2031-03-19")', 'P1Y1M'],
    ['years and months duration(@"2031-03-19", @"2030-01-20")', '-P1Y1M'],
    ['[abs(@"-PT1M"), abs(n: @"-P1Y")]', ['PT1M', 'P1Y']],
    ['[cycle(@"PT5M"), cycle(3, @"P1M"), cycle(-1, @"P1M")]', ['R/PT5M', 'R3/P1M', null]],
  ]);

  it("keeps Temporal's calendar", () => {
    const source = '[d.weekday, day of year(d), week of year(d), d + @"P1M" * n, d + @"P1D" * n]';
    fc.assert(
      fc.property(
        fc.integer({ min: -800_000, max: 800_000 }),
        fc.integer({ min: -500, max: 500 }),
        (days, n) => {
          const d = Temporal.PlainDate.from('1970-01-01').add({ days });
          const later = [d.add({ months: n }).toString(), d.add({ days: n }).toString()];
          expect(evaluate(source, { d, n })).toEqual([d.dayOfWeek, d.dayOfYear, d.weekOfYear, ...later]);
        },
      ),
      { seed: 5, numRuns: 150 },
    );
  });
});
