import type { Logger } from '../protocol/index.js';
import type { Store } from '../store/index.js';

export interface GuardOptions {
  /** Private hosts, addresses and ranges that may be reached. */
  readonly allow?: readonly string[] | undefined;
  /** In place of the system's resolver. */
  readonly resolver?: ((host: string) => Promise<string[]>) | undefined;
}

export interface OutboundRequest {
  readonly method: string;
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly body?: string | Uint8Array | undefined;
  readonly timeoutMs: number;
}

export class Guard {
  constructor(readonly options: GuardOptions) {}

  /** An address of the host that may be reached. Connect to that, not to the name. Throws FORBIDDEN otherwise. */
  resolve(_host: string, _port: number): Promise<string> {
    return Promise.reject(new Error('unwritten'));
  }

  /** Follows redirects, checking each, and bounds the answer's size. */
  request(
    _request: OutboundRequest,
  ): Promise<{ status: number; headers: Record<string, string>; body: Buffer }> {
    return Promise.reject(new Error('unwritten'));
  }

  async close(): Promise<void> {}
}

export interface SecretsParts {
  readonly store: Store;
  readonly logger: Logger;
  /** The key itself, or else the file that holds it and is made on first use. */
  readonly key: string | undefined;
  readonly keyFile: string | undefined;
}

export class Secrets {
  constructor(readonly parts: SecretsParts) {}

  /** A copy with each `{{secrets.NAME}}` in its texts filled in, and a function that blanks those values in any text. */
  fill<T>(_tenant: string, _value: T): Promise<{ value: T; redact(text: string): string }> {
    return Promise.reject(new Error('unwritten'));
  }

  /** Encrypts a text that another feature stores. */
  seal(_tenant: string, _text: string): Promise<string> {
    return Promise.reject(new Error('unwritten'));
  }

  unseal(_tenant: string, _sealed: string): Promise<string> {
    return Promise.reject(new Error('unwritten'));
  }
}
