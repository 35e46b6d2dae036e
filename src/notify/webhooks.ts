// Calls signed as Standard Webhooks specifies.
import { createHmac, randomBytes } from 'node:crypto';
import { type Filled, type Guard, parseHttpUrl, type Secrets } from '../outbound/index.js';
import { messageOf, TidemillError } from '../protocol/index.js';
import type { DeliveryTable, Store } from '../store/index.js';
import type { Attempt } from './attempt.js';

const TIMEOUT_MS = 15_000;
const SECRET_PREFIX = 'whsec_';
const SECRET = /^whsec_[A-Za-z\d+/]{32,86}={0,2}$/;
const GONE = 410;

/** Either may hold references to secrets. */
export interface Webhook {
  readonly url: string;
  readonly secret: string;
}

export const newSigningSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

/** As it was written, so a reference shows as one. */
export function originOf(url: string): string {
  if (!url.includes('{{')) return parseHttpUrl(url).origin;
  const [, scheme = '', host = ''] = /^(https?:\/\/)?(?:[^/?#\\]*@)?([^/?#\\]*)/i.exec(url) ?? [];
  return scheme + host;
}

function retryAfterMsOf(header = ''): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

export class Webhooks {
  constructor(
    private readonly parts: { readonly store: Store; readonly guard: Guard; readonly secrets: Secrets },
  ) {}

  /** Fills in its secrets, and throws for whatever is wrong with it that can be told without a look-up. */
  async open(tenant: string, webhook: Webhook): Promise<Filled<Webhook> & { readonly guard: Guard }> {
    const filled = await this.parts.secrets.fillFor(this.parts.guard, tenant, webhook);
    const { hostname, port, protocol, pathname, search, password } = parseHttpUrl(filled.value.url);
    if (!SECRET.test(filled.value.secret))
      throw new TidemillError('INVALID_ARGUMENT', 'A signing secret is whsec_ and 24 to 64 bytes in base64');
    for (const part of [pathname + search, password]) if (part.length > 1) filled.redactor.add(part);
    try {
      filled.guard.check(hostname, Number(port || (protocol === 'https:' ? 443 : 80)));
    } catch (error) {
      if (error instanceof Error) error.message = filled.redact(error.message);
      throw error;
    }
    return filled;
  }

  /** By the rule as it is now, so that mending its address helps what is queued too. */
  async send({ tenant, rule, id, body }: DeliveryTable, signal: AbortSignal): Promise<Attempt> {
    const { store, secrets } = this.parts;
    const row = await store.reads
      .selectFrom('alert_rule')
      .select('sealed')
      .where((other) => other.and({ tenant, name: rule }))
      .executeTakeFirst();
    if (!row?.sealed) return { verdict: 'never', error: 'The rule has no webhook any more' };
    let redact = (text: string): string => text;
    try {
      const { url, secret } = JSON.parse(await secrets.unseal(tenant, row.sealed)) as Webhook;
      const opened = await this.open(tenant, { url, secret });
      redact = opened.redact;
      const timestamp = String(Math.floor(Date.now() / 1000));
      const key = Buffer.from(opened.value.secret.slice(SECRET_PREFIX.length), 'base64');
      const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
      const { status, headers } = await opened.guard.request({
        method: 'POST',
        url: opened.value.url,
        headers: {
          'content-type': 'application/json',
          'webhook-id': id,
          'webhook-timestamp': timestamp,
          'webhook-signature': `v1,${signature}`,
        },
        body,
        timeoutMs: TIMEOUT_MS,
        followsRedirects: false,
        signal,
      });
      if (status >= 200 && status < 300) return { verdict: 'sent' };
      return {
        verdict: status === GONE ? 'never' : 'later',
        error: `The receiver answered ${status}`,
        retryAfterMs: retryAfterMsOf(headers['retry-after']),
      };
    } catch (error) {
      const isRefused = error instanceof TidemillError && error.code === 'FORBIDDEN';
      return { verdict: isRefused ? 'never' : 'later', error: redact(messageOf(error)) };
    }
  }
}
