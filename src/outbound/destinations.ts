// Which addresses are public, and lists of hosts, addresses and ranges.
import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import type * as Ipaddr from 'ipaddr.js';
import { TidemillError } from '../protocol/index.js';

type Address = Ipaddr.IPv4 | Ipaddr.IPv6;

let library: typeof Ipaddr | undefined;
const ipaddr = (): typeof Ipaddr =>
  (library ??= createRequire(import.meta.url)('ipaddr.js') as typeof Ipaddr);

const ENTRY = /^(\[[^\]]+\]|[^:]+)(?::(\d{1,5}))?$/;

/**
 * A name in lower case and ASCII, or an address in its usual form. The URL parser reads `0x7f.1` and
 * `2130706433` as the system's resolver would.
 */
export function normalHost(host: string): string | undefined {
  const bracketed = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
  if (/[/\\?#@%\s*]|\]./.test(bracketed) || !URL.canParse(`http://${bracketed}`)) return undefined;
  return new URL(`http://${bracketed}`).hostname.replace(/^\[|\]$|\.$/g, '') || undefined;
}

/** `loopback`, `private` and so on, or undefined for a public address. */
export function specialKindOf(address: string): string | undefined {
  const parsed = ipaddr().process(address);
  const bytes = parsed.toByteArray();
  const range = parsed.range();
  // The well-known NAT64 prefix stands for the IPv4 address at its end.
  if (parsed.kind() === 'ipv6' && parsed.match(ipaddr().parseCIDR('64:ff9b::/96')))
    return specialKindOf(bytes.slice(12).join('.'));
  if (range !== 'unicast') return range.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  // Only 2000::/3 is given out. The rest holds such forms as ::127.0.0.1.
  return parsed.kind() === 'ipv6' && (bytes[0] as number) >> 5 !== 1 ? 'reserved' : undefined;
}

interface Entry {
  /** With a leading dot, any name below it. */
  readonly name?: string;
  readonly range?: [Address, number];
  readonly port?: number | undefined;
}

function parseEntry(text: string): Entry | undefined {
  if (text.includes('/')) return ipaddr().isValidCIDR(text) ? { range: ipaddr().parseCIDR(text) } : undefined;
  const [, written = '', digits] = isIP(text) ? ['', text] : (ENTRY.exec(text) ?? []);
  const port = digits === undefined ? undefined : Number(digits);
  const isWildcard = written.startsWith('*.');
  const host = normalHost(isWildcard ? written.slice(2) : written);
  if (host === undefined || port === 0 || (port ?? 0) > 65_535) return undefined;
  if (!isIP(host)) return { name: isWildcard ? `.${host}` : host, port };
  const address = ipaddr().process(host);
  return isWildcard ? undefined : { range: [address, address.kind() === 'ipv4' ? 32 : 128], port };
}

export class HostList {
  private readonly entries: Entry[];

  constructor(texts: readonly string[]) {
    this.entries = texts.map((text) => {
      const entry = parseEntry(text.trim());
      if (entry) return entry;
      throw new TidemillError(
        'INVALID_ARGUMENT',
        `'${text.slice(0, 100)}' is not a host, host:port, *.domain, address or range such as 10.0.0.0/8`,
      );
    });
  }

  /** `host` is a normal name or an address. A name matches only names, and an address only addresses. */
  has(host: string, port: number): boolean {
    const address = isIP(host) ? ipaddr().process(host) : undefined;
    return this.entries.some(({ name, range, port: only = port }) => {
      if (only !== port) return false;
      if (address) return range?.[0].kind() === address.kind() && address.match(range);
      return name?.startsWith('.') ? host.endsWith(name) : name === host;
    });
  }
}
