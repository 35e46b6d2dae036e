import { Decimal as DecimalJs } from 'decimal.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Calendar, QUARTER_MS } from '../../src/billing/calendar.js';
import { Pricer } from '../../src/billing/pricer.js';
import { Tariff } from '../../src/billing/tariff.js';
import { Wallet } from '../../src/billing/wallet.js';
import { cents, linesOf, perInstance, sum } from './support.js';

const Exact = DecimalJs.clone({ precision: 100, rounding: DecimalJs.ROUND_HALF_UP });
const SEED = { seed: 20300101, numRuns: 150 };
const JANUARY = new Calendar('UTC').month('2030-01');
const use = (processId, figures) => ({ processId, instances: 0, tasks: 0, workMs: 0, bytes: 0, ...figures });

function pricerOf(
  rates,
  { month = JANUARY, currency = 'EUR', timeZone = 'UTC', stored = [], later = [], ...plan } = {},
) {
  const versions = [{ rates, effectiveFrom: '2000-01-01T00:00Z' }, ...later].map((version, index) => ({
    policy: 'list',
    version: index + 1,
    timeZone,
    ...version,
  }));
  const { start = month.start } = plan;
  const tenure = { start, end: Infinity, versions, plan: { name: 'basic', fee: '0', included: {}, ...plan } };
  return new Pricer(new Tariff(currency, [tenure]), month, new Map(stored));
}

/** Adds every quarter of a span, with the uses that `usesAt` gives. */
function fill(pricer, { start, end }, usesAt = () => []) {
  for (let time = start; time < end; time += QUARTER_MS) pricer.add({ time, uses: usesAt(time) });
  return { lines: pricer.describe() };
}

function once(pricer, ...uses) {
  pricer.add({ time: JANUARY.start, uses });
  return { lines: pricer.describe() };
}

const TIERS = [{ upTo: 10, unitPrice: '1' }, { upTo: 20, unitPrice: '0.5' }, { unitPrice: '0.1' }];

describe('rates', () => {
  it.each([
    ['graduated', 10, ['a usage v1 t1 10 10.00']],
    ['graduated', 25, ['a usage v1 t1 10 10.00', 'a usage v1 t2 10 5.00', 'a usage v1 t3 5 0.50']],
    ['volume', 10, ['a usage v1 t1 10 10.00']],
    ['volume', 11, ['a usage v1 t2 11 5.50']],
    ['volume', 25, ['a usage v1 t3 25 2.50']],
  ])('%s tiers price %i instances', (kind, instances, lines) => {
    const pricer = pricerOf([{ meter: 'instances', kind, tiers: TIERS }]);
    expect(linesOf(once(pricer, use('a', { instances })))).toEqual(lines);
  });

  it.each([
    ['EUR', '0.005', 1, '0.01'],
    ['EUR', '0.004999999999', 1, '0.00'],
    ['EUR', '1.005', 1, '1.01'],
    ['JPY', '0.5', 5, '3'],
    ['KWD', '0.0005', 3, '0.002'],
    ['EUR', '999999999999.99', 1e12 + 1, '1000000000000989999999999.99'],
  ])('round half up in %s: %s times %i', (currency, price, instances, amount) => {
    expect(once(pricerOf([perInstance(price)], { currency }), use('a', { instances })).lines[0].amount).toBe(
      amount,
    );
  });

  it('round a line once, so that many small uses add up', () => {
    const pricer = pricerOf([{ meter: 'workSeconds', kind: 'perUnit', unitPrice: '1', per: 3600 }]);
    const priced = fill(pricer, JANUARY, () => [use('a', { workMs: 1500 })]);
    expect(linesOf(priced, 'workSeconds')).toEqual(['a usage v1 4464 1.24']);
  });

  it('prefer a process to a window, and a window to the rest', () => {
    const rates = [
      perInstance('1'),
      perInstance('2', { when: { to: '06:00' } }),
      perInstance('3', { processId: 'b' }),
    ];
    const uses = [use('a', { instances: 1 }), use('b', { instances: 1, tasks: 4 })];
    const priced = once(pricerOf(rates), ...uses);
    expect(linesOf(priced)).toEqual(['a usage v1 1 2.00', 'b usage v1 1 3.00']);
    expect(linesOf(priced, 'tasks')).toEqual(['b unpriced 4 0.00']);
  });

  it('count tiers on, and charge a flat rate once, across a new version', () => {
    const ratesAt = (unitPrice) => [
      { meter: 'instances', kind: 'graduated', tiers: [{ upTo: 3, unitPrice }, { unitPrice: '0.1' }] },
      { meter: 'tasks', kind: 'flat', amount: '7' },
    ];
    const pricer = pricerOf(ratesAt('1'), {
      later: [{ rates: ratesAt('2'), effectiveFrom: '2030-01-01T00:15Z' }],
    });
    const span = { start: JANUARY.start, end: JANUARY.start + 2 * QUARTER_MS };
    const priced = fill(pricer, span, () => [use('a', { instances: 2, tasks: 5 })]);
    expect(linesOf(priced)).toEqual(['a usage v1 t1 2 2.00', 'a usage v2 t1 1 2.00', 'a usage v2 t2 1 0.10']);
    expect(linesOf(priced, 'tasks')).toEqual(['flat v1 1 7.00', 'a usage v1 5 0.00', 'a usage v2 5 0.00']);
  });

  it('charge storage by how long it is held', () => {
    const pricer = pricerOf([{ meter: 'storage', kind: 'perUnit', unitPrice: '10' }], {
      stored: [['a', 2e9]],
    });
    const middle = (JANUARY.start + JANUARY.end) / 2 - QUARTER_MS;
    const changes = [use('a', { bytes: -2e9 }), use('b', { bytes: 3e9 })];
    const priced = fill(pricer, JANUARY, (time) => (time === middle ? changes : []));
    expect(linesOf(priced, 'storage')).toEqual(['a usage v1 1 10.00', 'b usage v1 1.5 15.00']);
  });

  it('give half a month half the fee and half of what is included', () => {
    const start = (JANUARY.start + JANUARY.end) / 2;
    const pricer = pricerOf([perInstance('1')], { start, fee: '30.00', included: { instances: 100 } });
    const priced = fill(pricer, JANUARY, (time) =>
      [JANUARY.start, start].includes(time) ? [use('a', { instances: 70 })] : [],
    );
    expect(priced.lines[0]).toMatchObject({ kind: 'fee', quantity: '0.5', amount: '15.00' });
    expect(linesOf(priced)).toEqual(['a included 50 0.00', 'a usage v1 20 20.00', 'a unpriced 70 0.00']);
  });
});

describe('time zones', () => {
  it.each([
    ['Europe/Berlin', '2030-03-31', 0],
    ['Europe/Berlin', '2030-10-27', 8],
    ['Australia/Lord_Howe', '2030-10-06', 2],
    ['Asia/Kathmandu', '2030-03-31', 4],
  ])('in %s on %s, 02:00 to 03:00 has %i quarters', (timeZone, date, quarters) => {
    const calendar = new Calendar(timeZone);
    const day = calendar.dayAt(calendar.timeOf(date));
    const rates = [perInstance('1', { when: { days: ['sun'], from: '02:00', to: '03:00' } })];
    const pricer = pricerOf(rates, { timeZone, month: calendar.monthAt(day.start) });
    fill(pricer, day, () => [use('a', { instances: 1 })]);
    expect(pricer.spent()).toBe(BigInt(quarters * 100));
  });

  it('a window that passes midnight belongs to the day on which it begins', () => {
    const pricer = pricerOf([perInstance('1', { when: { days: ['sun'], from: '22:00', to: '06:00' } })]);
    const chargeAt = (time) =>
      pricer.add({ time: Date.parse(time), uses: [use('a', { instances: 1 })] }).get('a');
    const times = ['06T05:00', '06T21:45', '06T22:00', '07T05:45', '07T06:00', '07T22:00'];
    expect(times.map((time) => chargeAt(`2030-01-${time}Z`))).toEqual([
      undefined,
      undefined,
      100n,
      100n,
      undefined,
      undefined,
    ]);
  });

  it('place a moment in the week as Intl does', () => {
    const zones = [
      'America/Santiago',
      'Australia/Lord_Howe',
      'Asia/Kathmandu',
      'Africa/Casablanca',
      'Europe/London',
    ];
    const options = { weekday: 'short', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' };
    const pairs = zones.map((timeZone) => [
      new Calendar(timeZone),
      new Intl.DateTimeFormat('en', { ...options, timeZone }),
    ]);
    const property = fc.property(
      fc.constantFrom(...pairs),
      fc.nat(365 * 96),
      ([calendar, format], quarter) => {
        const time = JANUARY.start + quarter * QUARTER_MS;
        const [day, hour, minute] = format.format(time).split(/\W+/);
        const days = 'MonTueWedThuFriSatSun'.indexOf(day) / 3;
        expect(calendar.quarterOfWeek(time)).toBe(days * 96 + hour * 4 + minute / 15);
      },
    );
    fc.assert(property, SEED);
  });
});

describe('for any usage', () => {
  const price = fc.nat(50_000).map((units) => (units / 10_000).toFixed(4));
  const tiers = fc
    .tuple(
      fc.uniqueArray(fc.integer({ min: 1, max: 150 }), { maxLength: 3 }),
      fc.array(price, { minLength: 4, maxLength: 4 }),
    )
    .map(([bounds, prices]) =>
      [...bounds.sort((a, b) => a - b), undefined].map((upTo, at) => ({ upTo, unitPrice: prices[at] })),
    );
  const rate = fc.record({
    kind: fc.constantFrom('graduated', 'volume'),
    tiers,
    per: fc.constantFrom(1, 3, 1000),
  });
  const counts = fc.array(fc.tuple(fc.nat(20), fc.nat(20)), { minLength: 1, maxLength: 12 });
  const quarterOf = ([a, b], index) => ({
    time: JANUARY.start + index * 5 * QUARTER_MS,
    uses: [use('a', { instances: a }), use('b', { instances: b })],
  });

  /** Prices one instance at a time, in decimals. */
  function reckon(general, night, included, quarters) {
    const units = quarters
      .flatMap(({ time, uses }) =>
        uses.flatMap(({ processId, instances }) =>
          Array(instances).fill({ processId, rate: new Date(time).getUTCHours() < 6 ? night : general }),
        ),
      )
      .slice(included);
    const sums = new Map();
    for (const [index, { processId, rate }] of units.entries()) {
      const counted = (rate.kind === 'volume' ? units : units.slice(0, index + 1)).filter(
        (unit) => unit.rate === rate,
      );
      const tier = rate.tiers.findIndex(({ upTo = Infinity }) => counted.length <= upTo);
      const key = `${processId} ${rate === night ? 2 : 1} ${tier + 1}`;
      sums.set(key, [(sums.get(key)?.[0] ?? new Exact(0)).plus(rate.tiers[tier].unitPrice), rate.per]);
    }
    return [...sums].map(([key, [total, per]]) => `${key} ${total.div(per).toFixed(2)}`).sort();
  }

  it('lines equal a count by the unit, charges add up to them, and a copy goes on alike', () => {
    const property = fc.property(rate, rate, fc.nat(40), counts, (general, night, included, given) => {
      const rates = [
        { meter: 'instances', ...general },
        { meter: 'instances', when: { to: '06:00' }, ...night },
      ];
      const quarters = given.map(quarterOf);
      const first = pricerOf(rates, { included: { instances: included } });
      const charges = [...first.add(quarters[0]).values()];
      const before = first.describe();
      const pricer = first.copy();
      for (const quarter of quarters.slice(1)) charges.push(...pricer.add(quarter).values());

      const lines = pricer.describe();
      const charged = lines.filter(({ kind }) => kind === 'usage');
      expect(
        charged.map((line) => `${line.processId} ${line.rate} ${line.tier} ${line.amount}`).sort(),
      ).toEqual(reckon(general, night, included, quarters));
      expect(charges.reduce((a, b) => a + b, 0n)).toBe(sum(lines.map(({ amount }) => amount)));
      expect(pricer.usage().instances).toBe(String(given.flat().reduce((a, b) => a + b)));
      expect(first.describe()).toEqual(before);
    });
    fc.assert(property, SEED);
  });

  it('credits cover what they can, and never more than is charged or granted', () => {
    const amounts = fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 4 });
    const property = fc.property(rate, counts, amounts, (own, given, granted) => {
      const pricer = pricerOf([{ meter: 'instances', ...own }]);
      const blank = { currency: 'EUR', drawn: '0', grant_time: 0, expiry_time: null, revocation_time: null };
      const wallet = Wallet.of(
        granted.map((amount, sequence) => ({ ...blank, sequence, amount: `${amount}.00` })),
      );
      for (const quarter of given.map(quarterOf))
        wallet.charge(
          quarter.time,
          [...pricer.add(quarter).values()].reduce((a, b) => a + b, 0n),
        );
      let left = pricer.spent();
      for (const { amount, remaining } of wallet.describe(JANUARY.end)) {
        const drawn = left < cents(amount) ? left : cents(amount);
        expect(cents(remaining)).toBe(cents(amount) - drawn);
        left -= drawn;
      }
    });
    fc.assert(property, SEED);
  });
});
