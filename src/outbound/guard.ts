import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { messageOf, TidemillError } from '../protocol/index.js';
import { HostList, normalHost, specialKindOf } from './destinations.js';
import { Exchanges, type OutboundRequest, type OutboundResponse } from './http-exchange.js';

export interface GuardOptions {
  /** Private hosts, addresses and ranges that may be reached. */
  readonly allow?: readonly string[] | undefined;
  /** In place of the system's resolver. */
  readonly resolver?: ((host: string) => Promise<string[]>) | undefined;
}

/** A secret that may go only to some hosts. */
export interface HostLimit {
  readonly secret: string;
  readonly hosts: HostList;
}

async function systemResolver(host: string): Promise<string[]> {
  return (await lookup(host, { all: true })).map(({ address }) => address);
}

/** Decides where the server may connect on a tenant's behalf. */
export class Guard {
  private readonly allowed: HostList;
  private readonly exchanges: Exchanges;

  constructor(
    private readonly options: GuardOptions,
    private readonly limits: readonly HostLimit[] = [],
    parent?: Guard,
  ) {
    this.allowed = parent?.allowed ?? new HostList(options.allow ?? []);
    this.exchanges = parent?.exchanges ?? new Exchanges((host, port) => this.addressesOf(host, port));
  }

  /** The same guard for a call that carries these secrets. It shares this one's connections. */
  limitedTo(limits: readonly HostLimit[]): Guard {
    return limits.length === 0 ? this : new Guard(this.options, [...this.limits, ...limits], this);
  }

  /** An address of the host that may be reached. Connect to that, not to the name. Throws FORBIDDEN otherwise. */
  async resolve(host: string, port: number): Promise<string> {
    const addresses = await this.addressesOf(this.check(host, port), port);
    // The caller tries only one, and more services listen on IPv4.
    return addresses.find((address) => isIP(address) === 4) ?? (addresses[0] as string);
  }

  /** What can be told without a look-up. Gives the host in its normal form. Call it before using a kept connection. */
  check(host: string, port: number): string {
    const normal = normalHost(host);
    if (normal === undefined || !Number.isInteger(port) || port < 1 || port > 65_535)
      throw new TidemillError('INVALID_ARGUMENT', `'${host.slice(0, 256)}:${port}' is not a host and port`);
    const broken = this.limits.find(({ hosts }) => !hosts.has(normal, port));
    if (broken) {
      throw new TidemillError(
        'FORBIDDEN',
        `The secret ${broken.secret} is limited to other hosts than ${normal}:${port}`,
      );
    }
    if (isIP(normal)) this.permitted(normal, [normal], port);
    return normal;
  }

  /** Follows redirects, checking each, and bounds the answer's size. */
  request(request: OutboundRequest): Promise<OutboundResponse> {
    return this.exchanges.request(request, (host, port) => this.check(host, port));
  }

  close(): Promise<void> {
    return this.exchanges.close();
  }

  private async addressesOf(host: string, port: number): Promise<string[]> {
    if (isIP(host)) return this.permitted(host, [host], port);
    const unknown = (reason: string): TidemillError =>
      new TidemillError('UNAVAILABLE', `The host ${host} cannot be resolved: ${reason}`);
    const found = await (this.options.resolver ?? systemResolver)(host).catch((error: unknown) => {
      throw unknown(messageOf(error));
    });
    const addresses = found.filter((address) => isIP(address));
    if (addresses.length === 0) throw unknown('it has no address');
    return this.permitted(host, addresses, port);
  }

  private permitted(host: string, addresses: string[], port: number): string[] {
    if (this.allowed.has(host, port)) return addresses;
    const permitted = addresses.filter((one) => !specialKindOf(one) || this.allowed.has(one, port));
    if (permitted.length > 0) return permitted;
    // The address is left out, or a tenant could map the network's names.
    const kind = specialKindOf(addresses[0] as string) as string;
    throw new TidemillError(
      'FORBIDDEN',
      `${isIP(host) === 6 ? `[${host}]` : host}:${port} is not a public destination (${kind}), and --outbound-allow does not list it`,
    );
  }
}
