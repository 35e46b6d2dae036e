import { chain, end, model, start } from '../support/bpmn.js';
import { openTestNode } from '../support/node.js';

export const instant = (id) => model(id, chain(start(), end()));
export const perInstance = (unitPrice, more = {}) => ({
  meter: 'instances',
  kind: 'perUnit',
  unitPrice,
  ...more,
});

/** A node whose clock moves only when the test sets it. */
export async function billedNode({ at = '2030-01-01T00:00Z', where = undefined, settings = {} } = {}) {
  let now = Date.parse(at);
  const node = await openTestNode({
    where,
    settings: { forcedCheckpointGapMs: 0, ...settings },
    clock: { now: () => now },
  });
  const { mill } = node;
  return {
    ...node,
    setTime: (time) => void (now = Date.parse(time)),
    run: (processId, count) => Promise.all(Array.from({ length: count }, () => mill.run(processId))),
    /** Deploys `a` and `b`, and puts the tenant on a plan with these rates. */
    async subscribe(rates, plan = {}) {
      await mill.deploy([instant('a'), instant('b')]);
      await mill.publishPrices('list', { currency: 'EUR', rates });
      await mill.saveBillingPlan('basic', { policy: 'list', ...plan });
      await mill.assignBillingPlan('basic');
    },
  };
}

/** The lines of one meter, in short. */
export const linesOf = ({ lines }, meter = 'instances') =>
  lines
    .filter((line) => line.meter === meter)
    .map(({ processId, kind, priceVersion, tier, quantity, amount }) =>
      [processId, kind, priceVersion && `v${priceVersion}`, tier && `t${tier}`, quantity, amount]
        .filter((part) => part !== null)
        .join(' '),
    );

export const cents = (amount) => BigInt(amount.replace('.', ''));
export const sum = (amounts) => amounts.reduce((total, amount) => total + cents(amount), 0n);
