// Moves a process to another definition. Jobs, tasks, incidents, variables and mapped events stay as they are.
import type { Element, Flow } from '../../model/index.js';
import { listenerEventsOf } from '../appliers/migration.js';
import { announce, openTriggers } from '../elements/catch-events.js';
import { declare } from '../mappings.js';
import type { Run } from '../run.js';
import { type Compensable, Subscription, SUSPENSION, type Token } from '../state.js';
import { closeTriggers } from '../tokens.js';
import { tokensOf } from '../tree.js';
import { wake } from './control.js';
import type { ElementMapping } from './mapping.js';
import { cannot, checkSteady, hasEntered, isLeaving, isUnderWay, type Work } from './operate.js';

const REASONS_SHOWN_MAX = 10;

const locksText = ({ locks = [] }: Element): string =>
  locks
    .map(({ name, key }) => `${name}\0${key?.expression ? key.expression.source : (key?.value ?? '')}`)
    .sort()
    .join('\0');

/** The pairs that one instance needs, and what stands in their way. */
class Survey {
  readonly elements = new Map<number, number>();
  readonly flows = new Map<number, number>();
  readonly reasons = new Set<string>();

  constructor(private readonly mapping: ElementMapping) {}

  add(token: Token): void {
    const { element, parent, process, payload, definition } = token;
    const image = this.open(element);
    if (!image) return;
    const scope =
      token !== process && parent?.element === element.scope
        ? this.mapping.imageOf(parent?.element as Element)
        : undefined;
    if (scope && scope !== image.scope)
      this.reasons.add(
        `'${element.id}' would move from the scope '${scope.id}' to '${image.scope?.id ?? ''}'`,
      );
    if (
      (token.job?.listener !== undefined || token.task?.transition) &&
      listenerEventsOf(element) !== listenerEventsOf(image)
    ) {
      this.reasons.add(`'${element.id}' waits for a listener, and '${image.id}' has other listeners`);
    }
    if (
      token.section
        ? locksText(element) !== locksText(image)
        : image.locks && !element.locks && hasEntered(token)
    ) {
      this.reasons.add(`'${element.id}' is active, and '${image.id}' has other locks`);
    }
    for (const trigger of token.triggers ?? []) {
      const event = this.mapping.imageOf(trigger.element) && this.open(trigger.element);
      if (event && !image.catches?.includes(event))
        this.reasons.add(
          `The event '${trigger.element.id}' is mapped to '${event.id}', which does not belong to '${image.id}'`,
        );
    }
    if (payload?.element !== undefined) this.open(definition.process.elements[payload.element] as Element);
    for (const key of token.joins?.keys() ?? [])
      if (key >= 0) this.join(image, definition.process.flows[key] as Flow);
    this.completed(token.compensables);
  }

  private open(element: Element): Element | undefined {
    const misfit = this.mapping.misfitAt(element);
    if (misfit !== undefined) return void this.reasons.add(misfit);
    const image = this.mapping.imageOf(element) as Element;
    this.elements.set(element.index, image.index);
    return image;
  }

  private join(scope: Element, flow: Flow): void {
    const [gateway, image] = [this.mapping.likeOf(flow.target), this.mapping.flowLike(flow)];
    if (
      !gateway ||
      image?.target !== gateway ||
      gateway.type !== flow.target.type ||
      gateway.scope !== scope
    ) {
      this.reasons.add(
        `A token waits at the join '${flow.target.id}' on the flow '${flow.id}': map both to a join of the same kind and scope`,
      );
    } else if (!this.flows.has(flow.index) && [...this.flows.values()].includes(image.index)) {
      this.reasons.add(`Tokens wait on two flows that are both mapped to '${image.id}'`);
    } else {
      this.flows.set(flow.index, image.index);
      this.elements.set(flow.target.index, gateway.index);
    }
  }

  private completed(list: readonly Compensable[] = []): void {
    for (const { element, inner } of list) {
      const image = this.mapping.likeOf(this.mapping.source.process.elements[element] as Element);
      if (image && !this.elements.has(element)) this.elements.set(element, image.index);
      this.completed(inner);
    }
  }
}

/** The catch events of the target that stand for none of the source's. */
function newEventsOf(token: Token, mapping: ElementMapping): Element[] {
  const { catches = [] } = mapping.imageOf(token.element) as Element;
  if (catches.length === 0) return catches;
  const kept = token.element.catches?.map((event) => mapping.imageOf(event));
  const underWay = isUnderWay(token);
  // A section's boundary events are open from when it asks for its locks.
  const isOpenNow = ({ type }: Element): boolean =>
    type === 'BOUNDARY_EVENT'
      ? underWay || (token.section !== undefined && !isLeaving(token))
      : underWay && !(token.interrupted && type === 'START_EVENT');
  return catches.filter((event) => !kept?.includes(event) && isOpenNow(event));
}

export function planMigration(run: Run, process: Token, mapping: ElementMapping): Work {
  const { source, target } = mapping;
  if (source.key === target.key) throw cannot('The instance is on that definition already');
  checkSteady(process, 'migrated');
  const tokens = tokensOf(process);
  const survey = new Survey(mapping);
  for (const token of tokens) survey.add(token);
  if (survey.reasons.size > 0) throw cannot([...survey.reasons].slice(0, REASONS_SHOWN_MAX).join('\n'));

  return () => {
    const { instance } = run;
    const { tenant } = source;
    const isRenamed = source.process.id !== target.process.id;
    const newEvents = tokens.map((token) => newEventsOf(token, mapping));
    for (const token of tokens) closeTriggers(run, token, (event) => !mapping.imageOf(event));
    // A message's home knows the process's id, and whether the subscription ends with its first message.
    const moved = tokens
      .flatMap(({ triggers = [] }) => triggers)
      .filter((trigger) => trigger instanceof Subscription)
      .filter(
        ({ correlationKey, element, held }) =>
          correlationKey !== undefined &&
          !(held && element.interrupts) &&
          (isRenamed || element.interrupts !== mapping.imageOf(element)?.interrupts),
      );
    for (const { id, correlationKey = '' } of moved)
      run.send({ kind: 'unsubscribe', tenant, correlationKey, key: instance.keyOf(id) });
    if (isRenamed && process === instance.root && instance.correlationKey !== undefined) {
      run.send({
        kind: 'unlock',
        tenant,
        correlationKey: instance.correlationKey,
        processId: source.process.id,
      });
    }

    run.emit({
      type: 'ProcessMigrated',
      token: process.id,
      definition: target.key,
      elements: [...survey.elements],
      flows: [...survey.flows],
    });
    for (const subscription of moved) announce(run, subscription);
    for (const [index, token] of tokens.entries()) {
      const { element, incident, task, joins } = token;
      if (element.declarations && hasEntered(token)) declare(run, token, element.declarations);
      openTriggers(run, token, newEvents[index] ?? []);
      if (incident) run.emit({ type: 'RowChanged', item: incident.id });
      if (task) run.emit({ type: 'RowChanged', item: task.id });
      if (joins) run.schedule(token, 'settle');
    }
    if (!isRenamed || (process.suspension & SUSPENSION.pause) === 0) return;
    run.emit({ type: 'ProcessResumed', token: process.id, cause: 'pause' });
    wake(run, process);
  };
}
