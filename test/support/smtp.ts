// A real mail server on a loopback port, which keeps what it is sent.
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail {
  from: string;
  to: string[];
  /** Unfolded, and named in lower case. */
  headers: Record<string, string>;
  subject: string;
  text: string;
}

const unquoted = (text: string) =>
  Buffer.from(
    text.replace(/=\r\n/g, '').replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  ).toString();

function parse(raw: string) {
  const split = raw.indexOf('\r\n\r\n');
  const lines = raw.slice(0, split).replace(/\r\n(?=[ \t])/g, '');
  const headers: Record<string, string> = Object.fromEntries(
    [...lines.matchAll(/^([^:\r\n]+): ?(.*)$/gm)].map(([, name, value]) => [name.toLowerCase(), value]),
  );
  const body = raw.slice(split + 4);
  const text =
    headers['content-transfer-encoding'] === 'base64'
      ? Buffer.from(body, 'base64').toString()
      : headers['content-transfer-encoding'] === 'quoted-printable'
        ? unquoted(body)
        : body;
  const subject = (headers.subject ?? '').replace(
    /=\?UTF-8\?([QB])\?(.*?)\?=(?: (?==\?))?/g,
    (_, how, word) =>
      how === 'B' ? Buffer.from(word, 'base64').toString() : unquoted(word.replaceAll('_', ' ')),
  );
  return { headers, subject, text: text.replaceAll('\r\n', '\n').trimEnd() };
}

/** Give `url` as a node's `mail.smtpUrl`. `refusals` holds the reply code for each address that is to be refused. */
export async function startMailServer({ password = undefined as string | undefined } = {}) {
  const mails: ReceivedMail[] = [];
  const refusals = new Map<string, number>();
  const server = new SMTPServer({
    disabledCommands: password === undefined ? ['STARTTLS', 'AUTH'] : ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    // It quotes a wrong password, as a careless server might.
    onAuth: (auth, _session, done) =>
      auth.password === password
        ? done(null, { user: auth.username })
        : done(new Error(`Not ${auth.password}`)),
    onRcptTo: ({ address }, _session, done) =>
      done(
        refusals.has(address) && Object.assign(new Error('Refused'), { responseCode: refusals.get(address) }),
      ),
    async onData(stream, { envelope }, done) {
      const raw = Buffer.concat(await stream.toArray()).toString();
      mails.push({
        from: envelope.mailFrom.address,
        to: envelope.rcptTo.map((to) => to.address),
        ...parse(raw),
      });
      done();
    },
  });
  server.on('error', () => undefined);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const port: number = server.server.address().port;
  const credentials = password === undefined ? '' : `mill:${encodeURIComponent(password)}@`;
  return {
    url: `smtp://${credentials}127.0.0.1:${port}`,
    port,
    mails,
    refusals,
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
