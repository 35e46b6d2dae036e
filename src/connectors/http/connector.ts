// Camunda's REST connector, `io.camunda:http-json:1`.
import { z } from 'zod';
import type { Value, Variables } from '../../protocol/index.js';
import type { Connector, ConnectorCall } from '../connector.js';
import { ANY_VALUE, FLAG, MEMBERS, optional, readInput, SECONDS } from '../input.js';
import { HTTP_AUTHENTICATION } from './authentication.js';
import { encodeBody, withoutNulls } from './bodies.js';
import { headersOf, Sender } from './sender.js';
import { describeAnswer, statusFailure } from './status.js';

const TIMEOUTS = z.object({ connectionTimeoutInSeconds: SECONDS, readTimeoutInSeconds: SECONDS });

const INPUT = TIMEOUTS.extend({
  method: optional(
    z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'])),
  ),
  url: z.string(),
  headers: MEMBERS,
  queryParameters: MEMBERS,
  body: ANY_VALUE,
  authentication: optional(HTTP_AUTHENTICATION),
  ignoreNullValues: FLAG,
  followRedirects: FLAG,
  groupSetCookieHeaders: FLAG,
  storeResponse: FLAG.refine((stores) => !stores, 'there is no document store'),
});

export class HttpConnector implements Connector {
  private readonly sender = new Sender();

  timeoutMsOf(input: Variables): number {
    const { connectionTimeoutInSeconds, readTimeoutInSeconds } = readInput(TIMEOUTS, input);
    return connectionTimeoutInSeconds + readTimeoutInSeconds;
  }

  async call(call: ConnectorCall): Promise<Value> {
    const input = readInput(INPUT, call.input);
    const { method = 'GET', body = null } = input;
    const headers = headersOf(input.headers);
    // A variable of the process that is named `body` must not go out with other methods.
    const encoded =
      body === null || !['POST', 'PUT', 'PATCH'].includes(method)
        ? undefined
        : encodeBody(input.ignoreNullValues ? withoutNulls(body) : body, headers['content-type']);
    const answer = await this.sender.send(call, {
      method,
      url: input.url.trim(),
      query: input.queryParameters,
      headers: encoded ? { ...headers, 'content-type': encoded.contentType } : headers,
      body: encoded?.body,
      authentication: input.authentication,
      timeoutMs: this.timeoutMsOf(call.input),
      connectTimeoutMs: input.connectionTimeoutInSeconds,
      readTimeoutMs: input.readTimeoutInSeconds,
      followsRedirects: input.followRedirects,
    });
    if (answer.status >= 400) throw statusFailure(answer);
    const cookies = input.groupSetCookieHeaders &&
      answer.cookies.length > 0 && { 'set-cookie': answer.cookies };
    return { ...describeAnswer(answer), headers: { ...answer.headers, ...cookies } };
  }
}
