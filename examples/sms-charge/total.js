// Prints what the ledger holds: node total.js [LEDGER]
import { existsSync } from 'node:fs';
import { Ledger, LEDGER_PATH } from './ledger.js';

const path = process.argv[2] ?? LEDGER_PATH;
if (!existsSync(path)) {
  console.error(`There is no ledger at ${path}: pass its path, or set SMS_LEDGER as for the workers`);
  process.exit(2);
}

const ledger = new Ledger(path);
const { chargedPence, billedPence, messages, incomplete } = ledger.totals();
ledger.close();
console.log(`Charged: ${chargedPence} pence
Billed: ${billedPence} pence
Messages: ${messages}
Long messages still missing a part: ${incomplete}`);
