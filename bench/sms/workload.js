// The work that every contender does: charging one text message in seven steps.

export const PROCESS_ID = 'sms-bench';

const CENTS_PER_PART = { home: 10, roam: 30 };
const BILLING_FEE_CENTS = 1;

const digits = (number, length) => String(number).padStart(length, '0');

/** Call record number `index`: 150 bytes as JSON. Every second one has an offer. */
export function callRecord(index) {
  return {
    id: `cdr-${digits(index, 11)}`,
    from: `+86138${digits(index % 1e8, 8)}`,
    to: `+86139${digits((index * 7919) % 1e8, 8)}`,
    sentAt: '2012-06-01T08:00:00.000+08:00',
    parts: 1 + (index % 3),
    zone: index % 5 === 0 ? 'roam' : 'home',
    offer: index % 2 === 1 ? 'half' : 'none',
  };
}

/** Each step needs the result of the one before, so a step that is skipped or lost changes the total. */
export const STEPS = {
  collect: ({ cdr }) => ({ parts: cdr.parts }),
  validate: ({ cdr, parts }) => ({ valid: parts > 0 && cdr.from.startsWith('+') }),
  price: ({ cdr, parts, valid }) => ({ cost: valid ? parts * CENTS_PER_PART[cdr.zone] : 0 }),
  reprice: ({ cost }) => ({ cost: cost / 2 }),
  store: ({ cdr }) => ({ stored: `rated/${cdr.id}` }),
  bill: ({ cost, stored }) => ({ billed: stored ? cost + BILLING_FEE_CENTS : 0 }),
  charge: ({ billed }) => ({ charged: billed }),
};

/**
 * The process of sms.bpmn for engines whose workflows are code. `durably(name, action)` is the engine's
 * way to run a step and record its result.
 */
export async function chargeInCode(cdr, durably) {
  const variables = { cdr };
  for (const [name, step] of Object.entries(STEPS)) {
    if (name === 'reprice' && cdr.offer === 'none') continue;
    Object.assign(variables, await durably(name, async () => step(variables)));
  }
  return { charged: variables.charged };
}

/** What the first `count` records cost, in cents. It shares no code with the records or the steps. */
export function expectedTotal(count) {
  let total = count;
  for (let index = 0; index < count; index++) {
    total += [5, 10, 15][index % 3] * (index % 5 ? 1 : 3) * (index % 2 ? 1 : 2);
  }
  return total;
}
