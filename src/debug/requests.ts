import { TidemillError } from '../protocol/index.js';
import type { RequestId } from '../runtime/index.js';

/** Past these, the oldest are forgotten. */
const CLIENTS_MAX = 100;
const OUTCOMES_MAX = 1000;

interface Client<T> {
  answeredBelow: number;
  readonly outcomes: Map<number, Promise<T>>;
}

function keepNewest(map: Map<unknown, unknown>, count: number): void {
  for (const key of map.keys()) if (map.size > count) map.delete(key);
}

/** The library sends a call again when its answer is lost. The copy gets the first one's outcome. */
export class Requests<T> {
  private readonly clients = new Map<string, Client<T>>();

  once(request: RequestId | undefined, work: () => Promise<T>): Promise<T> {
    if (!request) return work();
    const client = this.clients.get(request.client) ?? {
      answeredBelow: 0,
      outcomes: new Map<number, Promise<T>>(),
    };
    this.clients.delete(request.client);
    this.clients.set(request.client, client);
    keepNewest(this.clients, CLIENTS_MAX);
    client.answeredBelow = Math.max(client.answeredBelow, request.answeredBelow);
    const { answeredBelow, outcomes } = client;
    for (const sequence of outcomes.keys()) if (sequence < answeredBelow) outcomes.delete(sequence);
    if (request.sequence < answeredBelow)
      return Promise.reject(new TidemillError('INVALID_STATE', 'This call has been answered already'));
    const outcome = outcomes.get(request.sequence) ?? work();
    outcomes.set(request.sequence, outcome);
    keepNewest(outcomes, OUTCOMES_MAX);
    // A refused call changed nothing, and one refused for load is meant to be sent again.
    outcome.catch(() => outcomes.delete(request.sequence));
    return outcome;
  }
}
