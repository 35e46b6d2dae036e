// The routine that every contender goes through: warm up, time a lone instance, measure the rate, and
// check the total charged over all of that.
import { measureLatency, measureRate } from '../harness/load.js';
import { watchMemory } from '../harness/memory.js';
import { positiveNumber, someOf } from '../harness/options.js';
import { formatNumber, progress } from '../harness/output.js';
import { callRecord, expectedTotal } from './workload.js';

export const DEFAULT_SECONDS = 12;
export const PHASES = ['lone', 'rate'];

// The shorter parts scale with --seconds, so that one option makes a whole run quick.
const WARM_UP_SHARE = 1 / 4;
const LONE_SHARE = 1 / 6;
const SWEEP_SHARE = 1 / 6;
const CLIMB_RATIO = 1.1;
const DOUBLINGS_MAX = 2;
const PROGRESS_INTERVAL_MS = 15_000;

export const TRIAL_OPTIONS = {
  phases: { type: 'string', help: `Any of ${PHASES.join(', ')}, with commas. Default both.` },
  seconds: { type: 'string', help: `How long to measure the rate. Default ${DEFAULT_SECONDS}.` },
  instances: { type: 'string', help: 'Measure the rate over this many instances instead.' },
  'cut-off': { type: 'string', help: 'End a run of --instances after this many seconds.' },
};

export function readPlan(values) {
  return {
    phases: someOf(values, 'phases', PHASES),
    seconds: positiveNumber(values, 'seconds') ?? DEFAULT_SECONDS,
    instances: positiveNumber(values, 'instances', { whole: true }),
    cutOffSeconds: positiveNumber(values, 'cut-off'),
  };
}

function reportRate(label, { perSecond, inFlight }) {
  progress(`  ${label}: ${formatNumber(perSecond)}/s with ${formatNumber(inFlight)} in flight`);
}

class Trial {
  #contender;
  #plan;
  #started = 0;
  #finished = 0;
  #charged = 0;

  constructor(contender, plan) {
    this.#contender = contender;
    this.#plan = plan;
  }

  #chargeNext = async () => {
    const charged = await this.#contender.charge(callRecord(this.#started++));
    this.#charged += charged;
    this.#finished += 1;
  };

  async run() {
    const { phases, seconds } = this.#plan;
    const { levels } = this.#contender;
    const inFlight = levels[Math.floor((levels.length - 1) / 2)];
    reportRate(
      'warm-up',
      await measureRate(this.#chargeNext, { inFlight, seconds: seconds * WARM_UP_SHARE }),
    );

    // Before the heavy load, whose compaction or vacuum would still be running afterwards.
    let lone = phases.includes('lone') ? await this.#measureLone() : undefined;
    const underLoad = phases.includes('rate') ? await this.#measureUnderLoad() : {};
    if (lone && underLoad.sweep) {
      // A peer finishes few instances in the warm-up, so it gets a second try with its code fully compiled.
      const again = await this.#measureLone();
      if (again.medianMs < lone.medianMs) lone = again;
    }

    const total = {
      instances: this.#started,
      charged: this.#charged,
      expected: expectedTotal(this.#started),
    };
    const correct = total.charged === total.expected;
    if (!correct) progress(`  WRONG TOTAL: charged ${total.charged}, expected ${total.expected}`);
    return { correct, total, lone, ...underLoad };
  }

  async #measureLone() {
    const lone = await measureLatency(this.#chargeNext, { seconds: this.#plan.seconds * LONE_SHARE });
    progress(`  lone instance: median ${formatNumber(lone.medianMs, 2)} ms of ${formatNumber(lone.count)}`);
    return lone;
  }

  async #measureUnderLoad() {
    const { levels, enginePid } = this.#contender;
    if (levels.length > 1) return this.#sweep();
    const work = () => this.#sustain(levels[0]);
    const [rate, memory] = await watchMemory(enginePid, () => this.#finished, work);
    return { rate, memory };
  }

  async #sweep() {
    const { levels } = this.#contender;
    const seconds = this.#plan.seconds * SWEEP_SHARE;
    const sweep = [];
    const tryLevel = async (inFlight) => {
      sweep.push(await measureRate(this.#chargeNext, { inFlight, seconds }));
      reportRate('sweep', sweep.at(-1));
    };
    for (const inFlight of levels) await tryLevel(inFlight);
    // If the rate is still climbing at the last level, the best may lie beyond it.
    const stillClimbing = () =>
      sweep.slice(0, -1).every(({ perSecond }) => sweep.at(-1).perSecond > perSecond * CLIMB_RATIO);
    while (stillClimbing() && sweep.length < levels.length + DOUBLINGS_MAX) {
      await tryLevel(sweep.at(-1).inFlight * 2);
    }

    const faster = (a, b) => (b.perSecond > a.perSecond ? b : a);
    const best = sweep.reduce(faster);
    const sustained = await this.#sustain(best.inFlight);
    // A peer is credited with its best showing, even if that was one of the sweep's short runs.
    return { rate: faster(sustained, best), sustained, sweep };
  }

  async #sustain(inFlight) {
    const { seconds, instances, cutOffSeconds } = this.#plan;
    const before = this.#finished;
    const ticker = setInterval(
      () => progress(`  ${formatNumber(this.#finished - before)} finished`),
      PROGRESS_INTERVAL_MS,
    );
    try {
      const limit = instances === undefined ? { seconds } : { count: instances, seconds: cutOffSeconds };
      const rate = await measureRate(this.#chargeNext, { inFlight, ...limit });
      reportRate('measured', rate);
      return rate;
    } finally {
      clearInterval(ticker);
    }
  }
}

/**
 * `contender.charge(cdr)` runs one instance to its end and resolves to the amount in its result.
 * `contender.levels` lists how many to keep in flight: several are swept for the best, and with just
 * one the memory of `contender.enginePid` is sampled.
 */
export function runTrial(contender, plan) {
  return new Trial(contender, plan).run();
}
