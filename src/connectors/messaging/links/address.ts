export interface Address {
  /** Without the brackets of an IPv6 address. */
  readonly host: string;
  readonly port: number;
}

const SCHEMES = {
  mqtt: { plain: 'mqtt', secure: 'mqtts', port: 1883, securePort: 8883 },
  nats: { plain: 'nats', secure: 'tls', port: 4222, securePort: 4222 },
} as const;

const HOST_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]{1,253}))(?::(\d{1,5}))?$/i;

export function parseHostPort(text: string, defaultPort: number): Address | undefined {
  const [, bracketed, plain, digits] = HOST_PORT.exec(text) ?? [];
  const host = bracketed ?? plain;
  const port = Number(digits ?? defaultPort);
  return host !== undefined && port >= 1 && port <= 65_535 ? { host, port } : undefined;
}

/** Undefined for anything but a scheme, a host and a port. Credentials have no place in a URL that is shown. */
export function parseAddress(
  kind: keyof typeof SCHEMES,
  url: string,
): (Address & { readonly isSecure: boolean }) | undefined {
  const { plain, secure, port, securePort } = SCHEMES[kind];
  const [, scheme, rest = ''] = /^(\w+):\/\/([^/]*)\/?$/.exec(url) ?? [];
  const isSecure = scheme === secure;
  const address = (isSecure || scheme === plain) && parseHostPort(rest, isSecure ? securePort : port);
  return address ? { ...address, isSecure } : undefined;
}
