// From the options of an event to its definition.
import type { AnyEventOptions, Timer } from '../api/events.js';
import { type Name, type Named, Node } from '../draft.js';
import { readGiven } from '../given.js';
import { expressionTag, optionalTag, tag, type Tag } from '../xml.js';
import { writeElement, writeForm, writeJob, writeMappings } from './common.js';

const WAITS = ['timer', 'message', 'signal', 'condition'] as const;
const RESULTS = ['message', 'signal', 'escalation', 'compensate'] as const;

/** For each position: its tag, and the options that can give its definition. */
const POSITIONS = {
  processStart: ['startEvent', WAITS],
  plainStart: ['startEvent', []],
  eventStart: ['startEvent', [...WAITS, 'error', 'escalation', 'compensation']],
  boundary: ['boundaryEvent', [...WAITS, 'error', 'escalation', 'cancel']],
  compensationBoundary: ['boundaryEvent', ['compensation']],
  catch: ['intermediateCatchEvent', WAITS],
  linkCatch: ['intermediateCatchEvent', ['link']],
  throw: ['intermediateThrowEvent', RESULTS],
  linkThrow: ['intermediateThrowEvent', ['link']],
  end: ['endEvent', [...RESULTS, 'error', 'terminate', 'cancel']],
} as const;

type Position = keyof typeof POSITIONS;
type Definition = (typeof POSITIONS)[Position][1][number];

const MAY_BE_PLAIN: readonly Position[] = ['processStart', 'plainStart', 'throw', 'end'];
const MAY_NOT_INTERRUPT: readonly Definition[] = [...WAITS, 'escalation'];

export function declareMessage(
  node: Node,
  options: Pick<AnyEventOptions, 'message' | 'correlationKey'>,
  correlates: boolean,
): Named {
  const correlationKey = correlates ? node.need('correlationKey', options.correlationKey) : undefined;
  return node.draft.declare(
    'message',
    { name: node.need('message', options.message) },
    optionalTag('bpmn:extensionElements', {}, [optionalTag('zeebe:subscription', { correlationKey })]),
  );
}

function timeTag(node: Node, timer: Timer | undefined): Tag | undefined {
  return (
    expressionTag('bpmn:timeDate', timer?.date) ??
    expressionTag('bpmn:timeCycle', timer?.cycle) ??
    expressionTag('bpmn:timeDuration', node.need('timer.duration', timer?.duration))
  );
}

function conditionTag({ condition, variableNames, variableEvents }: AnyEventOptions): Tag {
  const filter = { variableNames: variableNames?.join(','), variableEvents: variableEvents?.join(',') };
  return tag('bpmn:conditionalEventDefinition', {}, [
    optionalTag('bpmn:extensionElements', {}, [optionalTag('zeebe:conditionalFilter', filter)]),
    expressionTag('bpmn:condition', condition),
  ]);
}

function definitionTag(node: Node, position: Position, what: Definition, options: AnyEventOptions): Tag {
  const throws = position === 'throw' || position === 'end';
  switch (what) {
    case 'timer':
      return tag('bpmn:timerEventDefinition', {}, [timeTag(node, options.timer)]);
    case 'message': {
      if (throws) writeJob(node, options);
      const messageRef = declareMessage(node, options, !throws && position !== 'processStart');
      return tag('bpmn:messageEventDefinition', { messageRef });
    }
    case 'signal': {
      const signalRef = node.draft.declare('signal', { name: node.need('signal', options.signal) });
      return tag('bpmn:signalEventDefinition', { signalRef });
    }
    case 'condition':
      return conditionTag(options);
    case 'error':
    case 'escalation': {
      // An empty code would catch everything, which only `true` asks for.
      const code = node.need(what, options[what]);
      const reference =
        code === true ? undefined : node.draft.declare(what, { name: code, [`${what}Code`]: code });
      return tag(`bpmn:${what}EventDefinition`, { [`${what}Ref`]: reference });
    }
    case 'compensate': {
      const { compensate, waitForCompletion } = options;
      node.compensates = compensate === true ? undefined : compensate;
      return tag('bpmn:compensateEventDefinition', { activityRef: node.compensates, waitForCompletion });
    }
    case 'compensation':
      return tag('bpmn:compensateEventDefinition');
    case 'link':
      node.link = node.need('link', options.link);
      return tag('bpmn:linkEventDefinition', { name: node.link });
    case 'cancel':
    case 'terminate':
      return tag(`bpmn:${what}EventDefinition`);
  }
}

function writeEvent(node: Node, position: Position, options: AnyEventOptions): void {
  const isEntry = node.type === 'startEvent' || node.type === 'boundaryEvent';
  writeElement(node, options);
  writeMappings(node, isEntry ? undefined : options.inputs, options.outputs);
  const allowed: readonly Definition[] = POSITIONS[position][1];
  const what = allowed.find((option) => (options[option] ?? false) !== false);
  if (!what) {
    if (position === 'processStart') writeForm(node, options.form);
    if (!MAY_BE_PLAIN.includes(position)) node.report(`it needs one of the options ${allowed.join(', ')}`);
    return;
  }
  node.details.push(definitionTag(node, position, what, options));
  if (!MAY_NOT_INTERRUPT.includes(what)) return;
  if (position === 'boundary') node.attributes.cancelActivity = options.interrupting;
  if (position === 'eventStart') node.attributes.isInterrupting = options.interrupting;
}

export function createEvent(
  scope: Node,
  position: Position,
  name: Name,
  options: AnyEventOptions = {},
): Node {
  const node = new Node(scope.draft, POSITIONS[position][0], name, scope);
  readGiven(options, node.report, (given) => writeEvent(node, position, given));
  return node;
}

export type EventArguments = [id?: string, options?: AnyEventOptions] | [options: AnyEventOptions];

/** A start or end event, which is named after its scope unless it is given an id. */
export function createTerminal(scope: Node, position: Position, [first, second]: EventArguments): Node {
  const word = position === 'end' ? 'end' : 'start';
  const suggest = (): string => (scope.scope ? `${scope.id}_${word}` : word);
  return typeof first === 'object'
    ? createEvent(scope, position, suggest, first)
    : createEvent(scope, position, first ?? suggest, second);
}
