import type { IncomingHttpHeaders } from 'node:http';
import type { Secrets } from '../outbound/index.js';
import { type DeliveryResult, messageOf, TidemillError } from '../protocol/index.js';
import { flatHeaders, Unusable } from './delivery.js';
import type { Inlet } from './inlet.js';
import { signatureHeaderOf, verify } from './signatures.js';

/** Expressions and the list of rejected messages never see these. */
const CREDENTIAL_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'x-hub-signature'];

/** All that a stranger learns, whether or not the source exists. */
const refusal = (): TidemillError =>
  new TidemillError('UNAUTHORIZED', 'No webhook at this address accepts this signature');

export async function receiveWebhook(
  { secrets, isEnabled }: { readonly secrets: Secrets; readonly isEnabled: boolean },
  inlet: Inlet | undefined,
  request: { readonly headers: IncomingHttpHeaders; readonly body: Uint8Array },
): Promise<DeliveryResult> {
  const from = inlet?.definition.from;
  if (!inlet || from?.kind !== 'webhook') throw refusal();
  const { value: origin } = await secrets.fill(inlet.row.tenant, from).catch((error: unknown) => {
    inlet.noteError(messageOf(error));
    const isOfStore = error instanceof TidemillError && error.status === 503;
    throw isOfStore
      ? new TidemillError('UNAVAILABLE', 'The signature cannot be checked at the moment')
      : refusal();
  });
  const { body } = request;
  const all = flatHeaders(request.headers);
  const id = verify(origin, { headers: all, body }, Date.now());
  if (id === undefined) {
    inlet.noteError('A request had a wrong signature, or a timestamp outside the window');
    throw refusal();
  }
  if (!isEnabled || !inlet.row.is_enabled)
    throw new TidemillError('UNAVAILABLE', 'This webhook is turned off');
  const hidden = [...CREDENTIAL_HEADERS, signatureHeaderOf(origin)];
  const headers = Object.fromEntries(Object.entries(all).filter(([name]) => !hidden.includes(name)));
  try {
    return await inlet.offer({ id, body, headers });
  } catch (error) {
    if (error instanceof Unusable) throw new TidemillError('INVALID_ARGUMENT', error.message);
    // The sender is outside the tenant. The reason is the source's last error.
    const isLoad = error instanceof TidemillError && error.code === 'RESOURCE_EXHAUSTED';
    throw new TidemillError(
      isLoad ? 'RESOURCE_EXHAUSTED' : 'UNAVAILABLE',
      'The delivery cannot be taken now. Send it again',
    );
  }
}
