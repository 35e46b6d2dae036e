import { TidemillError } from '../../protocol/index.js';

/** A connection string that keeps its password out of messages. */
export class DatabaseUrl {
  /** Where it leads, without credentials. */
  readonly place: string;
  readonly #text: string;
  readonly #passwords: string[];

  constructor(text: string) {
    // A URL for a Unix socket has no host, which `pg` allows and `URL` does not.
    const url = URL.parse(text) ?? URL.parse(text.replace('@/', '@localhost/'));
    // An unescaped `/`, `?` or `#` in a password would make its pieces the port and the path, which errors quote.
    const isCut = url !== null && ((url.pathname + url.hash).includes('@') || /^[^=]*@/.test(url.search));
    if (url === null || isCut || !/^postgres(ql)?:$/.test(url.protocol)) {
      throw new TidemillError(
        'INVALID_ARGUMENT',
        'The database URL must look like postgres://user:password@host:5432/database, ' +
          'with special characters percent-encoded',
      );
    }
    this.place = (url.searchParams.get('host') ?? url.host) + url.pathname;
    this.#text = text;
    this.#passwords = [url.password, decode(url.password), url.searchParams.get('password') ?? ''].filter(
      (password) => password !== '',
    );
  }

  reveal(): string {
    return this.#text;
  }

  redact(message: string): string {
    return this.#passwords.reduce((text, password) => text.replaceAll(password, '***'), message);
  }
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
