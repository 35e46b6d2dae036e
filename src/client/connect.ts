import { type Logger, SILENT_LOGGER, TidemillError } from '../protocol/index.js';
import { Client } from './client.js';
import type { Mill } from './mill.js';

export interface ConnectOptions {
  /** The server's address, such as `http://127.0.0.1:8080`. */
  url: string;
  username?: string;
  password?: string;
  /** An API token, in place of a username and password. */
  token?: string;
  logger?: Logger;
}

function socketUrlOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      'url must be an address that starts with http:// or https://',
    );
  }
  url.pathname = url.pathname.replace(/(\/v2)?\/*$/, '/api/socket');
  url.hash = '';
  return url;
}

function authorizationOf({ username, password, token }: ConnectOptions, url: URL): string {
  if (token !== undefined) {
    if (!/^[!-~]+$/.test(token))
      throw new TidemillError('UNAUTHORIZED', 'The token has characters that no token has');
    return `Bearer ${token}`;
  }
  const user = username ?? decodeURIComponent(url.username);
  const secret = password ?? decodeURIComponent(url.password);
  if (user === '' || secret === '')
    throw new TidemillError('UNAUTHORIZED', 'Give a username and a password, or a token');
  return `Basic ${Buffer.from(`${user}:${secret}`).toString('base64')}`;
}

/** Connects to a server over one WebSocket. It rejects if the first attempt fails, and reconnects after that. */
export async function connect(options: ConnectOptions): Promise<Mill> {
  const url = socketUrlOf(options.url);
  const authorization = authorizationOf(options, url);
  url.username = url.password = '';
  // Loaded here, so that an embedded engine does not pay for it.
  const { dialSocket } = await import('./socket-link.js');
  const client = new Client((events) => dialSocket(url, authorization, events), {
    logger: options.logger ?? SILENT_LOGGER,
  });
  await client.connection.open();
  return client.asMill();
}
