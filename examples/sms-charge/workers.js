// The handlers of sms-charge.bpmn, one for each job type. Run them with `tidemill worker workers.js`.
import { problemOf, readCallRecord } from './call-record.js';
import { Ledger, LEDGER_PATH } from './ledger.js';
import { bestPrice, offersFor, priceOf } from './tariffs.js';

const ledger = new Ledger(LEDGER_PATH);

/** Many jobs in hand make large commits, and naming the variables keeps each job small on the wire. */
function step(fetchVariables, handler) {
  return { handler, fetchVariables, concurrency: 1000, timeoutMs: 20_000 };
}

export const handlers = {
  // Takes every variable, because the columns may be spelled in any case.
  collect: step(undefined, ({ variables }) => ({ record: readCallRecord(variables), charged: 0 })),

  validate: step(['record'], ({ variables: { record } }) => {
    const reason = problemOf(record);
    return reason === null ? { outcome: 'valid' } : { outcome: 'rejected', reason };
  }),

  merge: step(['record'], ({ variables: { record }, processInstanceKey }) =>
    ledger.addPart(record, processInstanceKey),
  ),

  price: step(['message'], ({ variables: { message } }) => {
    const price = priceOf(message);
    return { price, offers: offersFor(message, price) };
  }),

  reprice: step(['message', 'price', 'offers'], ({ variables: { message, price, offers } }) => ({
    price: bestPrice(message, price, offers),
  })),

  store: step(['message'], ({ variables: { message } }) => ledger.store(message)),

  bill: step(['message', 'price'], ({ variables: { message, price } }) => ledger.bill(message, price)),

  charge: step(['message'], async ({ variables: { message } }) => ({
    outcome: 'charged',
    charged: await ledger.charge(message),
  })),
};

export function close() {
  ledger.close();
}
