import { randomBytes } from 'node:crypto';
import { SOURCE_LIMITS } from '../limits.js';

/** More than a broker can have unacknowledged, since acknowledgements go in order. */
const RECEIPTS_MAX = 2 * SOURCE_LIMITS.inHandMax;

export type Receipt = readonly [packetId: number, digest: string, deliveryId: string];

export const freshId = (): string => randomBytes(12).toString('base64url');

/**
 * Ids for MQTT messages, which have none: a packet id is used again as soon as it is acknowledged, and two readings of
 * a sensor may be the same bytes. So each message is given an id, which is stored before the message is used. Only a
 * packet that the broker marks as a duplicate, with the packet id and content of a receipt, gets that id again.
 */
export class Receipts {
  private readonly byPacket: Map<number, Receipt>;

  constructor(stored: readonly Receipt[] = []) {
    this.byPacket = new Map(stored.map((receipt) => [receipt[0], receipt]));
  }

  issue(packetId: number, digest: string, isDuplicate: boolean): Receipt {
    const known = this.byPacket.get(packetId);
    const receipt: Receipt = isDuplicate && known?.[1] === digest ? known : [packetId, digest, freshId()];
    this.byPacket.delete(packetId);
    this.byPacket.set(packetId, receipt);
    for (const oldest of this.byPacket.keys()) {
      if (this.byPacket.size <= RECEIPTS_MAX) break;
      this.byPacket.delete(oldest);
    }
    return receipt;
  }

  /** For those whose acknowledgement has reached the broker, so that no later message is taken for them. */
  retire(receipts: readonly Receipt[]): void {
    for (const receipt of receipts)
      if (this.byPacket.get(receipt[0]) === receipt) this.byPacket.delete(receipt[0]);
  }

  all(): Receipt[] {
    return [...this.byPacket.values()];
  }
}
