// Whether a webhook was signed with its source's secret. Both schemes use HMAC-SHA256 over the raw bytes.
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { WebhookOrigin } from '../protocol/index.js';
import { digestOf } from './delivery.js';
import { SOURCE_LIMITS } from './limits.js';

const KEY_PREFIX = 'whsec_';

export interface Posting {
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array;
}

const headerOf = ({ headers }: Posting, name: string): string =>
  (Object.hasOwn(headers, name) ? headers[name] : undefined) ?? '';

const matches = (expected: Buffer, given: Buffer): boolean =>
  given.length === expected.length && timingSafeEqual(given, expected);

export function signatureHeaderOf({
  scheme,
  signatureHeader = 'x-hub-signature-256',
}: WebhookOrigin): string {
  return scheme === 'hmac' ? signatureHeader.toLowerCase() : 'webhook-signature';
}

function verifyStandard(
  secret: string,
  signatures: string,
  posting: Posting,
  now: number,
): string | undefined {
  const id = headerOf(posting, 'webhook-id');
  const timestamp = headerOf(posting, 'webhook-timestamp');
  const key = secret.startsWith(KEY_PREFIX)
    ? Buffer.from(secret.slice(KEY_PREFIX.length), 'base64')
    : Buffer.from(secret);
  const expected = createHmac('sha256', key)
    .update(`${id}.${timestamp}.`, 'latin1')
    .update(posting.body)
    .digest();
  // A sender that is changing its secret signs with both.
  const isSigned = signatures
    .split(' ')
    .some((each) => each.startsWith('v1,') && matches(expected, Buffer.from(each.slice(3), 'base64')));
  const isFresh =
    /^\d+$/.test(timestamp) && Math.abs(now - 1000 * Number(timestamp)) <= SOURCE_LIMITS.signatureAgeMsMax;
  return isSigned && isFresh && id !== '' && key.length > 0 ? id : undefined;
}

/** The delivery's id, if the signature is right. */
export function verify(origin: WebhookOrigin, posting: Posting, now: number): string | undefined {
  const { secret, scheme, deliveryHeader = 'x-github-delivery' } = origin;
  const signature = headerOf(posting, signatureHeaderOf(origin));
  if (scheme !== 'hmac') return verifyStandard(secret, signature, posting, now);
  const given = signature.replace(/^sha256=/, '');
  const expected = createHmac('sha256', secret).update(posting.body).digest();
  const isSigned = matches(expected, Buffer.from(given, /^[\da-f]{64}$/i.test(given) ? 'hex' : 'base64'));
  if (!isSigned || secret === '') return undefined;
  return headerOf(posting, deliveryHeader.toLowerCase()) || digestOf(posting.body);
}
