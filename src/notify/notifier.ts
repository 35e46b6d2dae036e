import { createHash } from 'node:crypto';
import type { Catalog } from '../catalog/index.js';
import type { Guard, Secrets } from '../outbound/index.js';
import { isName, type Logger } from '../protocol/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Search } from '../search/index.js';
import type { Store } from '../store/index.js';
import { isMailAddress, Mailer, type MailSettings } from './mailer.js';
import { Outbox, OUTBOX_LIMITS } from './outbox.js';

export interface NotifierParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly search: Search;
  readonly guard: Guard;
  readonly secrets: Secrets;
  readonly logger: Logger;
  readonly mail: MailSettings | undefined;
  readonly publicUrl: string | undefined;
}

export interface Mail {
  readonly tenant: string;
  readonly id: string;
  readonly to: readonly string[];
  readonly subject: string;
  readonly text: string;
}

/** All that the server tells others: its own mail, alerts and the feed. */
export class Notifier {
  readonly outbox: Outbox;
  private readonly mailer: Mailer;

  constructor(parts: NotifierParts) {
    this.mailer = new Mailer(parts.mail);
    this.outbox = new Outbox({ ...parts, send: (row, signal) => this.mailer.send(row, signal) });
  }

  /**
   * Queues a mail durably, and sends it with retries. One whose `id` the tenant has used before is dropped.
   * It rejects only if the store fails: a mail that cannot be sent is listed as failed, with the reason.
   */
  async mail({ tenant, id, to, subject, text }: Mail): Promise<void> {
    const { recipientsMax, textLengthMax } = OUTBOX_LIMITS;
    const addresses = [...new Set(to)].filter(isMailAddress);
    const body = text.slice(0, textLengthMax).toWellFormed().replaceAll('\0', '\uFFFD');
    const obstacle = addresses.length === 0 ? 'It has no valid address' : this.mailer.obstacle;
    for (let first = 0; first === 0 || first < addresses.length; first += recipientsMax) {
      const partId = first === 0 ? id : `${id}#${first}`;
      await this.outbox.add({
        tenant,
        id: isName(partId) ? partId : createHash('sha256').update(partId).digest('hex'),
        channel: 'email',
        rule: '',
        to: addresses.slice(first, first + recipientsMax),
        subject,
        body,
        obstacle,
      });
    }
  }

  async refresh(): Promise<void> {
    await this.outbox.refresh();
  }

  async close(): Promise<void> {
    await this.outbox.close();
  }
}
