// Camunda's SOAP connector, `io.camunda:soap:1`.
import { z } from 'zod';
import type { Value, Variables } from '../../protocol/index.js';
import type { Connector, ConnectorCall } from '../connector.js';
import { Sender } from '../http/sender.js';
import { FLAG, invalidInput, MEMBERS, optional, readInput, SECONDS } from '../input.js';
import { Shape } from '../registry/shape.js';
import { memberOf } from '../values.js';
import { exchange } from './exchange.js';
import { escapeXml, readElement, writeContent } from './xml-values.js';

const PART = z.discriminatedUnion('type', [
  z.object({ type: z.literal('none') }),
  z.object({ type: z.literal('json'), json: MEMBERS }),
  z.object({ type: z.literal('template'), template: z.string(), context: MEMBERS }),
]);

const AUTHENTICATION = z.discriminatedUnion(
  'authentication',
  [
    z.object({ authentication: z.literal('none') }),
    z.object({
      authentication: z.literal('usernameToken'),
      username: z.string(),
      password: z.string(),
      encoded: FLAG,
    }),
  ],
  'expected none or usernameToken; signatures are not supported',
);

const TIMEOUT = z.object({ connectionTimeoutInSeconds: SECONDS });

const INPUT = TIMEOUT.extend({
  serviceUrl: z.string(),
  authentication: optional(AUTHENTICATION),
  soapVersion: optional(
    z.object({
      version: optional(z.coerce.string().pipe(z.enum(['1.1', '1.2']))),
      soapAction: optional(z.string()),
    }),
  ),
  header: optional(PART),
  body: PART,
  namespaces: MEMBERS,
});

function fillTemplate(template: string, context: Variables = {}): string {
  return template.replace(/\{\{([^{}]*)\}\}/g, (_, written: string) => {
    const path = written.trim();
    const value = path.split('.').reduce<Value | undefined>(memberOf, context);
    if (value !== undefined) return escapeXml(value ?? '');
    throw invalidInput(
      `The template's context has no '${path.slice(0, 100)}'. Only {{name}} and {{a.b}} are filled in`,
    );
  });
}

function xmlOf(part: z.infer<typeof PART> | undefined): string {
  if (part?.type === 'template') return fillTemplate(part.template, part.context);
  return part?.type === 'json' ? writeContent(part.json ?? {}, Shape.ANY, { current: '' }) : '';
}

export class SoapConnector implements Connector {
  private readonly sender = new Sender();

  timeoutMsOf(input: Variables): number {
    return readInput(TIMEOUT, input).connectionTimeoutInSeconds;
  }

  async call(call: ConnectorCall): Promise<Value> {
    const input = readInput(INPUT, call.input);
    const { authentication, soapVersion } = input;
    const envelope = await exchange(this.sender, call, {
      url: input.serviceUrl.trim(),
      timeoutMs: input.connectionTimeoutInSeconds,
      version: soapVersion?.version ?? '1.1',
      action: soapVersion?.soapAction,
      namespaces: input.namespaces,
      usernameToken: authentication?.authentication === 'usernameToken' ? authentication : undefined,
      header: xmlOf(input.header),
      body: xmlOf(input.body),
    });
    return envelope ? { Envelope: readElement(envelope) } : null;
  }
}
