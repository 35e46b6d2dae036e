import { Incident, type Instance, visibleVariables } from '../engine/index.js';
import { type FinishedInstance, TidemillError } from '../protocol/index.js';
import type { Committer } from './committer.js';
import { refuse, type Reply } from './reply.js';

export interface EndOptions {
  readonly fetchVariables?: readonly string[] | undefined;
  readonly rejectOnIncident?: boolean | undefined;
}

export interface Waiter {
  readonly options: EndOptions;
  readonly reply: Reply<FinishedInstance>;
}

function outcomeOf(instance: Instance, options: EndOptions): FinishedInstance | TidemillError | undefined {
  const { key, root, state } = instance;
  if (state === 'TERMINATED')
    return new TidemillError('INVALID_STATE', `Process instance ${key} was cancelled`);
  if (state === 'COMPLETED') {
    return {
      key,
      processDefinitionId: root.definition.process.id,
      processDefinitionKey: root.definition.keyText,
      processDefinitionVersion: root.definition.version,
      duplicate: false,
      variables: visibleVariables(root, options.fetchVariables),
    };
  }
  if (!options.rejectOnIncident || instance.incidentCount === 0) return undefined;
  const { token, message } = [...instance.items.values()].find(
    (item) => item instanceof Incident,
  ) as Incident;
  return new TidemillError(
    'INVALID_STATE',
    `Process instance ${key} has an incident at '${token.element.id}': ${message}`,
  );
}

/** Callers that wait for an instance's end. They wait here while the instance itself may leave memory. */
export class Endings {
  count = 0;
  private readonly waiters = new Map<number, Waiter[]>();

  constructor(private readonly committer: Committer) {}

  add(instance: Instance, waiter: Waiter): void {
    if (this.answer(instance, waiter)) return;
    this.count++;
    if (!this.waiters.get(instance.id)?.push(waiter)) this.waiters.set(instance.id, [waiter]);
  }

  remove(id: number, waiter: Waiter): void {
    this.keep(id, (other) => other !== waiter);
  }

  /** The instance has ended or has a new incident. */
  notify(instance: Instance): void {
    this.keep(instance.id, (waiter) => !this.answer(instance, waiter));
  }

  stop(failure: TidemillError): void {
    const waiters = [...this.waiters.values()].flat();
    this.waiters.clear();
    for (const { reply } of waiters) refuse(reply, failure);
  }

  private keep(id: number, keeps: (waiter: Waiter) => boolean): void {
    const waiters = this.waiters.get(id);
    if (!waiters) return;
    const kept = waiters.filter(keeps);
    this.count -= waiters.length - kept.length;
    if (kept.length > 0) this.waiters.set(id, kept);
    else this.waiters.delete(id);
  }

  private answer(instance: Instance, { options, reply }: Waiter): boolean {
    const outcome = outcomeOf(instance, options);
    if (!outcome) return false;
    this.committer.after((error) =>
      outcome instanceof TidemillError ? refuse(reply, error ?? outcome) : reply(error, outcome),
    );
    return true;
  }
}
