import { messageOf } from '../../protocol/index.js';
import { type ConnectorCall, ConnectorFailure } from '../connector.js';
import { MESSAGING_LIMITS } from './limits.js';
import type { Address } from './links/address.js';
import { Line, unlessAborted } from './links/line.js';

const BUSY_RETRY_MS = 1000;

interface Entry<Client> {
  readonly tenant: string;
  readonly key: string;
  readonly line: Line;
  readonly client: Promise<Client>;
  userCount: number;
  /** Takes no more calls, and closes after the last. */
  isRetired: boolean;
  idleTimer?: NodeJS.Timeout;
}

/** One connection for all of a tenant's jobs that name the same server and credentials. */
export class Pool<Settings, Client> {
  private readonly entries = new Set<Entry<Client>>();

  constructor(
    private readonly open: (line: Line, settings: Settings) => Promise<Client>,
    private readonly addressesOf: (settings: Settings) => (Address | undefined)[],
    private readonly idleMs: number = MESSAGING_LIMITS.idleMs,
  ) {}

  /** `work` throws a `ConnectorFailure` for an answer of the server. Any other error casts doubt on the connection. */
  async use<T>(call: ConnectorCall, settings: Settings, work: (client: Client) => Promise<T>): Promise<T> {
    const { signal } = call;
    signal.throwIfAborted();
    // The connection may have been opened for a call whose secrets could go to more hosts.
    for (const address of this.addressesOf(settings))
      if (address) call.guard.check(address.host, address.port);
    const entry = this.entryFor(call, settings);
    const { line } = entry;
    entry.userCount++;
    clearTimeout(entry.idleTimer);
    try {
      const client = await unlessAborted(signal, line.during(entry.client));
      return await unlessAborted(signal, line.during(work(client)));
    } catch (error) {
      if (error instanceof ConnectorFailure && !line.signal.aborted) throw error;
      entry.isRetired = true;
      if (line.refusal) throw new ConnectorFailure('FORBIDDEN', line.refusal.message, { isFinal: true });
      if (signal.aborted || error instanceof ConnectorFailure) throw error;
      throw new ConnectorFailure('CONNECTION_FAILED', messageOf(error));
    } finally {
      if (--entry.userCount === 0) this.rest(entry);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.entries].map((entry) => this.drop(entry)));
  }

  private entryFor({ tenant, guard }: ConnectorCall, settings: Settings): Entry<Client> {
    const key = JSON.stringify(settings);
    const own = [...this.entries].filter((entry) => entry.tenant === tenant && !entry.line.signal.aborted);
    const shared = own.find((entry) => entry.key === key && !entry.isRetired);
    if (shared) return shared;
    if (own.length >= MESSAGING_LIMITS.connectionsMax) {
      const idle = own.find(({ userCount }) => userCount === 0);
      if (!idle) {
        throw new ConnectorFailure(
          'TOO_MANY_CONNECTIONS',
          `The tenant is using its ${MESSAGING_LIMITS.connectionsMax} connections of this connector`,
          { retryAfterMs: BUSY_RETRY_MS },
        );
      }
      void this.drop(idle);
    }
    const line = new Line(guard);
    const entry = { tenant, key, line, client: this.open(line, settings), userCount: 0, isRetired: false };
    entry.client.catch(line.end);
    this.entries.add(entry);
    return entry;
  }

  private rest(entry: Entry<Client>): void {
    if (entry.isRetired || entry.line.signal.aborted) void this.drop(entry);
    else entry.idleTimer = setTimeout(() => void this.drop(entry), this.idleMs).unref();
  }

  private async drop(entry: Entry<Client>): Promise<void> {
    clearTimeout(entry.idleTimer);
    await entry.line.close();
    this.entries.delete(entry);
  }
}
