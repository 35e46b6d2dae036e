// Which element of one definition stands for which of another.
import type { Definition, Element, Flow } from '../../model/index.js';
import type { MappingInstruction, MigrationProposal } from '../../protocol/index.js';
import { findElement, invalid } from './operate.js';

const typeText = ({ type }: Element): string => type.toLowerCase().replaceAll('_', ' ');

/** Why a token, or an open event, cannot move from one element to the other. */
function misfitOf(from: Element, to: Element): string | undefined {
  const [a, b] = [from.behavior, to.behavior];
  if ((from.type === 'MULTI_INSTANCE_BODY') !== (to.type === 'MULTI_INSTANCE_BODY'))
    return 'only one of them is repeated';
  if (from.type !== to.type) return `a ${typeText(from)} cannot become a ${typeText(to)}`;
  if (a.kind !== b.kind || from.trigger?.kind !== to.trigger?.kind) return 'they do not work in the same way';
  if (a.kind === 'multi-instance' && b.kind === a.kind && a.loop.sequential !== b.loop.sequential)
    return 'one is sequential and the other parallel';
  if (a.kind === 'call' && b.kind === a.kind && a.call.async !== b.call.async)
    return 'only one of them is asynchronous';
  if (a.kind === 'ad-hoc' && b.kind === a.kind && !a.adHoc.job !== !b.adHoc.job)
    return 'only one of them has a worker';
  return undefined;
}

/** An element, with what comes with it: the activity of a loop's body, and the scope of an ad-hoc activation. */
function pairsOf(from: Element, to: Element): [Element, Element][] {
  const hasInner =
    from.type === to.type && (from.type === 'MULTI_INSTANCE_BODY' || from.type === 'AD_HOC_SUB_PROCESS');
  return [[from, to], ...(hasInner ? pairsOf(from.start as Element, to.start as Element) : [])];
}

function misfitOfPairs(from: Element, to: Element): string | undefined {
  return pairsOf(from, to)
    .map(([a, b]) => misfitOf(a, b))
    .find((misfit) => misfit !== undefined);
}

/** A migration's instructions, checked against the two models. It holds for every instance of the source. */
export class ElementMapping {
  private readonly elements = new Map<Element, Element>();
  private readonly flows = new Map<Flow, Flow>();

  constructor(
    readonly source: Definition,
    readonly target: Definition,
    instructions: readonly MappingInstruction[],
  ) {
    this.elements.set(source.process.root, target.process.root);
    const seen = new Set<string>();
    for (const { sourceElementId: fromId, targetElementId: toId } of instructions) {
      if (seen.has(fromId)) throw invalid(`'${fromId}' is mapped twice`);
      seen.add(fromId);
      const from =
        findElement(source.process, fromId) ?? source.process.flows.find(({ id }) => id === fromId);
      if (!from)
        throw invalid(
          `The instance's version ${source.version} of '${source.process.id}' has no element '${fromId}'`,
        );
      const to =
        'behavior' in from
          ? findElement(target.process, toId)
          : target.process.flows.find(({ id }) => id === toId);
      if (!to)
        throw invalid(
          `The target, version ${target.version} of '${target.process.id}', has no ${'behavior' in from ? 'element' : 'flow'} '${toId}'`,
        );
      if ('behavior' in from) for (const [a, b] of pairsOf(from, to as Element)) this.elements.set(a, b);
      else this.flows.set(from, to as Flow);
    }
  }

  imageOf(element: Element): Element | undefined {
    return this.elements.get(element);
  }

  /** Why something that is open at this element cannot be migrated. */
  misfitAt(element: Element): string | undefined {
    const image = this.imageOf(element);
    if (!image) return `'${element.id}' is active, and has no mapping`;
    const misfit = misfitOf(element, image);
    return misfit && `'${element.id}' cannot be mapped to '${image.id}': ${misfit}`;
  }

  /** For what waits at no element of its own, such as a completed activity: without a mapping, the same id. */
  likeOf(element: Element): Element | undefined {
    return this.imageOf(element) ?? findElement(this.target.process, element.id);
  }

  /** Without a mapping, the flow into the same gateway that has the same id, or else comes from the same element. */
  flowLike(flow: Flow): Flow | undefined {
    const incoming = this.likeOf(flow.target)?.incoming ?? [];
    const source = this.likeOf(flow.source);
    return (
      this.flows.get(flow) ??
      incoming.find(({ id }) => id === flow.id) ??
      incoming.find((other) => other.source === source)
    );
  }
}

function canHoldWait({ isActivity, type, trigger, incoming }: Element): boolean {
  return (
    isActivity ||
    trigger !== undefined ||
    type === 'EVENT_SUB_PROCESS' ||
    type === 'EVENT_BASED_GATEWAY' ||
    (type.endsWith('GATEWAY') && incoming.length > 1)
  );
}

const jobTypeOf = ({ behavior, start, type }: Element): string | undefined => {
  if (type === 'MULTI_INSTANCE_BODY' && start) return jobTypeOf(start);
  return behavior.kind === 'job' && !behavior.job.type.expression ? behavior.job.type.value : undefined;
};

/** Pairs elements with the same id, and of the rest those that alone have the same name or job type. */
export function proposeMapping(source: Definition, target: Definition): MigrationProposal {
  const named = ({ process }: Definition): Element[] =>
    process.elements.filter(
      (element) =>
        element.scope &&
        findElement(process, element.id) === element &&
        !element.type.endsWith('INNER_INSTANCE'),
    );
  const [unpaired, free] = [new Set(named(source)), new Set(named(target))];
  const mappingInstructions: MappingInstruction[] = [];
  for (const traitOf of [({ id }: Element) => id, ({ name }: Element) => name, jobTypeOf]) {
    const loners = (elements: Set<Element>): Map<string | undefined, Element | undefined> => {
      const byTrait = new Map<string | undefined, Element | undefined>();
      for (const element of elements)
        byTrait.set(traitOf(element), byTrait.has(traitOf(element)) ? undefined : element);
      return byTrait;
    };
    const targets = loners(free);
    for (const [trait, from] of loners(unpaired)) {
      const to = targets.get(trait);
      if (trait === undefined || !from || !to || misfitOfPairs(from, to) !== undefined) continue;
      mappingInstructions.push({ sourceElementId: from.id, targetElementId: to.id });
      unpaired.delete(from);
      free.delete(to);
    }
  }
  return {
    targetProcessDefinitionKey: target.keyText,
    mappingInstructions,
    unmappedElementIds: [...unpaired].filter(canHoldWait).map(({ id }) => id),
  };
}
