// The operator's own books. A job runs at least once, so every write here is safe to repeat.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { groupCommit } from './group-commit.js';

export const LEDGER_PATH = process.env.SMS_LEDGER || 'sms-ledger.sqlite';

// Every key begins with the message id, which grows with time, so a commit touches few pages.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS parts (
    message TEXT, part INTEGER, sent_at INTEGER NOT NULL, length INTEGER NOT NULL,
    instance TEXT NOT NULL, completes INTEGER NOT NULL,
    PRIMARY KEY (message, part)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS messages (
    message TEXT PRIMARY KEY, sender TEXT NOT NULL, recipient TEXT NOT NULL,
    sent_at INTEGER NOT NULL, parts INTEGER NOT NULL, length INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS bill_lines (
    message TEXT PRIMARY KEY, subscriber TEXT NOT NULL, month TEXT NOT NULL, tariff TEXT NOT NULL,
    offer TEXT, pence INTEGER NOT NULL, charged INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS balances (subscriber TEXT PRIMARY KEY, pence INTEGER NOT NULL) WITHOUT ROWID;`;

const STATEMENTS = {
  partsOf: 'SELECT part, sent_at AS sentAt, length, instance, completes FROM parts WHERE message = ?',
  addPart: 'INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)',
  addMessage: 'INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
  addBillLine: 'INSERT INTO bill_lines VALUES (?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO NOTHING',
  billLine: 'SELECT subscriber, pence, charged FROM bill_lines WHERE message = ?',
  markCharged: 'UPDATE bill_lines SET charged = 1 WHERE message = ?',
  debit: 'INSERT INTO balances VALUES (?, -?) ON CONFLICT DO UPDATE SET pence = pence + excluded.pence',
};

export class Ledger {
  #database;
  #commits;
  #sql;

  constructor(path) {
    mkdirSync(dirname(path), { recursive: true });
    this.#database = new Database(path);
    this.#database.pragma('journal_mode = WAL');
    this.#database.pragma('synchronous = FULL');
    this.#database.exec(SCHEMA);
    this.#commits = groupCommit(this.#database);
    this.#sql = Object.fromEntries(
      Object.entries(STATEMENTS).map(([name, sql]) => [name, this.#database.prepare(sql)]),
    );
  }

  /**
   * The first instance to bring a part owns it, and any other has a duplicate. The instance that brings
   * the last missing part gets the whole message. Both facts are stored, so a repeat has the same answer.
   */
  addPart(record, instance) {
    const { sender, recipient, part, parts, sentAt, length } = record;
    const id = `${record.messageId}/${sender}/${parts}`;
    return this.#commits.write(() => {
      const known = this.#sql.partsOf.all(id);
      let own = known.find((row) => row.part === part);
      if (!own) {
        own = { sentAt, length, instance, completes: Number(known.length + 1 === parts) };
        this.#sql.addPart.run(id, part, sentAt, length, instance, own.completes);
        known.push(own);
      }
      if (own.instance !== instance) return { outcome: 'duplicate' };
      if (!own.completes) return { outcome: 'part' };
      const message = {
        id,
        sender,
        recipient,
        parts,
        // The earliest part's time, so that the price does not depend on which part came last.
        sentAt: Math.min(...known.map((row) => row.sentAt)),
        length: known.reduce((sum, row) => sum + row.length, 0),
      };
      return { outcome: 'complete', message };
    });
  }

  async store({ id, sender, recipient, sentAt, parts, length }) {
    await this.#commits.write(() => this.#sql.addMessage.run(id, sender, recipient, sentAt, parts, length));
  }

  async bill({ id, sender, sentAt }, { tariff, offer, pence }) {
    const month = new Date(sentAt).toISOString().slice(0, 7);
    await this.#commits.write(() => this.#sql.addBillLine.run(id, sender, month, tariff, offer, pence));
  }

  /** Resolves with the pence billed. The mark and the debit share a transaction, so there is one debit. */
  charge({ id }) {
    return this.#commits.write(() => {
      const line = this.#sql.billLine.get(id);
      if (!line) throw new Error(`Message ${id} has not been billed in this ledger`);
      if (!line.charged) {
        this.#sql.markCharged.run(id);
        this.#sql.debit.run(line.subscriber, line.pence);
      }
      return line.pence;
    });
  }

  totals() {
    const query = `SELECT
      (SELECT coalesce(-sum(pence), 0) FROM balances) AS chargedPence,
      (SELECT coalesce(sum(pence), 0) FROM bill_lines) AS billedPence,
      (SELECT count(*) FROM messages) AS messages,
      (SELECT count(*) FROM (SELECT 1 FROM parts GROUP BY message HAVING max(completes) = 0)) AS incomplete`;
    return this.#database.prepare(query).get();
  }

  close() {
    this.#commits.flush();
    this.#database.close();
  }
}
