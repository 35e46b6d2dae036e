// What an answer's status means for the job.
import type { OutboundResponse } from '../../outbound/index.js';
import type { Variables } from '../../protocol/index.js';
import { ConnectorFailure } from '../connector.js';
import { decodeBody } from './bodies.js';

/** The refusals that a later attempt may not meet. */
const PASSING = new Set([408, 409, 423, 425, 429]);

/** The header has seconds or a date. A date is measured against the remote's own clock where it tells that. */
export function retryAfterMsOf({ headers }: Pick<OutboundResponse, 'headers'>): number | undefined {
  const text = headers['retry-after']?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * 1000;
  const until = Date.parse(text);
  return Number.isNaN(until)
    ? undefined
    : Math.max(0, until - (Date.parse(headers.date ?? '') || Date.now()));
}

export function describeAnswer(answer: OutboundResponse): Variables {
  const { status, reason, headers } = answer;
  return { status, reason, headers, body: decodeBody(answer) };
}

export function statusFailure(answer: OutboundResponse, who = 'The service'): ConnectorFailure {
  const { status, reason } = answer;
  return new ConnectorFailure(String(status), `${who} answered ${status} ${reason}`.trim(), {
    isFinal: status < 500 && !PASSING.has(status),
    retryAfterMs: retryAfterMsOf(answer),
    variables: { response: describeAnswer(answer) },
  });
}
