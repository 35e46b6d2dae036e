// From the inputs of Camunda's email connector to a mail in which no user's text can be more than text.
import { createHash } from 'node:crypto';
import { domainToASCII } from 'node:url';
import type { SendMailOptions } from 'nodemailer';
import parseAddresses from 'nodemailer/lib/addressparser';
import { z } from 'zod';
import type { ConnectorCall } from '../connector.js';
import { HEADERS, invalid, LINE, optional, readInput, TEXT, TLS, tooLarge } from './input.js';
import { MESSAGING_LIMITS } from './limits.js';

const { recipientsMax, attachmentsMax, mailBytesMax } = MESSAGING_LIMITS;
const ONLY_SENDING = 'only sending by SMTP is supported';
/** These have inputs of their own, or say how the mail is built and who gets it. */
const RESERVED_HEADER =
  /^(from|sender|to|cc|bcc|subject|message-id|mime-version|return-path|content-.*|resent-.*)$/i;

const MAILBOX = z.object({
  name: z.string(),
  address: z.string().regex(/^[^\s@<>]+@[^\s@<>]+$/, 'expected a mail address'),
});

const MAILBOXES = z
  .preprocess((value) => [value].flat(), z.array(LINE).max(recipientsMax))
  .transform((texts): unknown[] => texts.flatMap((text) => parseAddresses(text, { flatten: true })))
  .pipe(z.array(MAILBOX));

// Strict, since the mail library would read a `path` from this machine's disk and fetch an `href`.
const ATTACHMENT = z
  .strictObject({
    filename: LINE.min(1),
    content: z.union([z.string(), z.instanceof(Uint8Array)], 'expected text or bytes'),
    encoding: optional(z.literal('base64')),
    contentType: optional(
      z.string().regex(/^[\w.+-]+\/[\w.+-]+(; ?charset=[\w-]+)?$/, 'expected a media type'),
    ),
  })
  .refine(
    ({ content, encoding }) => !encoding || typeof content !== 'string' || /^[\w+/=\s-]*$/.test(content),
    'expected content in base64',
  );

const INPUT = z.object({
  protocol: optional(z.literal('smtp', ONLY_SENDING)),
  authentication: optional(
    z.object({ type: optional(z.enum(['simple', 'noAuth'])), username: TEXT, password: TEXT }),
  ),
  data: z.object({
    smtpActionDiscriminator: optional(z.literal('sendEmailSmtp', ONLY_SENDING)),
    smtpConfig: z.object({
      smtpHost: z.string().regex(/^[\w.:-]{1,253}$/, 'expected a host name or address'),
      smtpPort: optional(z.coerce.number().int().min(1).max(65_535)),
      smtpCryptographicProtocol: optional(z.enum(['TLS', 'SSL', 'NONE'])),
      tls: optional(TLS),
    }),
    smtpAction: z.object({
      from: MAILBOXES.pipe(z.tuple([MAILBOX], 'expected one mail address')),
      to: optional(MAILBOXES),
      cc: optional(MAILBOXES),
      bcc: optional(MAILBOXES),
      subject: optional(LINE),
      headers: optional(HEADERS),
      contentType: optional(z.enum(['PLAIN', 'HTML', 'MULTIPART'])),
      body: TEXT,
      htmlBody: TEXT,
      attachments: optional(z.array(ATTACHMENT).max(attachmentsMax)),
    }),
  }),
});

export type MailServer = z.output<typeof INPUT>['data']['smtpConfig'] & {
  readonly auth: { user: string; pass: string } | undefined;
};

export type Mail = SendMailOptions & { subject: string; messageId: string };

export function readMail({ input, tenant, idempotencyKey }: ConnectorCall): {
  server: MailServer;
  mail: Mail;
} {
  const { authentication: { type, username, password = '' } = {}, data } = readInput(INPUT, input);
  const {
    from: [from],
    to = [],
    cc = [],
    bcc = [],
    subject = '',
    headers = {},
    contentType,
  } = data.smtpAction;
  const recipientCount = to.length + cc.length + bcc.length;
  if (recipientCount === 0 || recipientCount > recipientsMax)
    throw invalid(`A mail needs 1 to ${recipientsMax} recipients, but has ${recipientCount}`);
  const reserved = Object.keys(headers).find((name) => RESERVED_HEADER.test(name));
  if (reserved !== undefined) throw invalid(`The header '${reserved}' cannot be set in headers`);

  const text = contentType === 'HTML' ? undefined : data.smtpAction.body;
  const html = contentType === 'PLAIN' ? undefined : data.smtpAction.htmlBody;
  const attachments = (data.smtpAction.attachments ?? []).map(({ content, encoding, ...rest }) => ({
    ...rest,
    content: typeof content === 'string' ? Buffer.from(content, encoding) : Buffer.from(content),
  }));
  const parts = [text ?? '', html ?? '', ...attachments.map(({ content }) => content)];
  const bytes = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
  if (bytes > mailBytesMax) throw tooLarge('The mail', bytes, mailBytesMax);

  const id = createHash('sha256').update(`${tenant}\0${idempotencyKey}`).digest('hex').slice(0, 32);
  const messageId = `<${id}@${domainToASCII(from.address.split('@')[1] ?? '') || 'tidemill.invalid'}>`;
  return {
    server: {
      ...data.smtpConfig,
      auth: type !== 'noAuth' && username ? { user: username, pass: password } : undefined,
    },
    mail: { from, to, cc, bcc, subject, headers, text, html, attachments, messageId },
  };
}
