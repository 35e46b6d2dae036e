// Keeps as many instances in flight as the SMS measure does. Each message is answered with how many have finished.
import { connect } from '../../dist/client/index.js';
import { measureRate } from '../harness/load.js';
import { IN_FLIGHT, serveSms } from '../sms/mill-trial.js';
import { callRecord, PROCESS_ID } from '../sms/workload.js';

let finished = 0;

process.on('disconnect', () => process.exit());
process.on('message', async ({ credentials }) => {
  if (credentials) {
    const mill = await connect(credentials);
    await serveSms(mill);
    const charge = () =>
      mill.run(PROCESS_ID, { cdr: callRecord(finished) }, { timeoutMs: 120_000 }).then(() => finished++);
    void measureRate(charge, { inFlight: IN_FLIGHT });
  }
  process.send({ finished });
});
