// Event definitions, and where each is allowed.
import type { Behavior, Trigger } from '../behavior.js';
import type { Element } from '../process.js';
import { parseName, type Reader, tagOf } from '../reader.js';
import { parseSchedule } from '../schedule.js';
import { body, child, children, text, type XmlNode } from '../xml.js';
import { PASS, readJob } from './jobs.js';

const WAITS = ['Timer', 'Message', 'Signal', 'Conditional'];

/** By the name of the definition without `EventDefinition`. `None` is an event without one. */
const ALLOWED = {
  'the start event of a process': ['None', ...WAITS],
  'the start event of a sub-process': ['None'],
  'the start event of an event sub-process': [...WAITS, 'Error', 'Escalation', 'Compensate'],
  'a catch event': [...WAITS, 'Link'],
  'a boundary event': [...WAITS, 'Error', 'Escalation', 'Compensate', 'Cancel'],
  'a throw event': ['None', 'Message', 'Signal', 'Escalation', 'Compensate', 'Link'],
  'an end event': ['None', 'Message', 'Signal', 'Escalation', 'Compensate', 'Error', 'Terminate', 'Cancel'],
};

type Position = keyof typeof ALLOWED;

function positionOf({ type, scope }: Element): Position {
  if (type === 'INTERMEDIATE_CATCH_EVENT') return 'a catch event';
  if (type === 'INTERMEDIATE_THROW_EVENT') return 'a throw event';
  if (type === 'BOUNDARY_EVENT') return 'a boundary event';
  if (type === 'END_EVENT') return 'an end event';
  if (scope?.type === 'PROCESS') return 'the start event of a process';
  return scope?.type === 'EVENT_SUB_PROCESS'
    ? 'the start event of an event sub-process'
    : 'the start event of a sub-process';
}

export function eventDefinitionsOf(node: XmlNode): XmlNode[] {
  return [...children(node, 'eventDefinitions'), ...children(node, 'eventDefinitionRef')];
}

export function readMessage(
  reader: Reader,
  message: XmlNode | undefined,
  correlates: boolean,
): Trigger | undefined {
  const name = reader.setting(text(message, 'name'), "the message's name", parseName);
  if (!message || !name) return undefined;
  const source = reader.part(message, (part) => text(part.extension('zeebe:Subscription'), 'correlationKey'));
  const what = 'the correlation key (zeebe:subscription)';
  const correlationKey = correlates ? reader.expression(reader.required(source, what), what) : undefined;
  return { kind: 'message', name, correlationKey };
}

function readTimer(reader: Reader, definition: XmlNode, mayRepeat: boolean): Trigger | undefined {
  const texts = {
    date: body(definition, 'timeDate'),
    duration: body(definition, 'timeDuration'),
    cycle: body(definition, 'timeCycle'),
  };
  const [form, ...others] = (['date', 'duration', 'cycle'] as const).filter(
    (name) => texts[name] !== undefined,
  );
  if (!form || others.length > 0) {
    reader.report('invalid', 'a timer needs exactly one of a date, a duration and a cycle');
    return undefined;
  }
  if (form === 'cycle' && !mayRepeat)
    reader.report('invalid', 'a timer that can fire only once cannot have a cycle');
  const schedule = reader.setting(texts[form], `the timer's ${form}`, (value) => parseSchedule(form, value));
  return schedule && { kind: 'timer', form, schedule };
}

function readCondition(reader: Reader): Trigger | undefined {
  const filter = reader.extension('zeebe:ConditionalFilter');
  const list = (name: string): string[] | undefined =>
    text(filter, name)
      ?.split(',')
      .map((item) => item.trim());
  const events = list('variableEvents') ?? ['create', 'update'];
  if (events.some((event) => event !== 'create' && event !== 'update')) {
    reader.report('invalid', 'the variable events of a condition must be create or update');
  }
  const condition = reader.expression(
    reader.required(body(reader.node, 'condition'), 'the condition'),
    'the condition',
  );
  if (!condition) return undefined;
  const names = new Set(list('variableNames') ?? condition.names);
  return {
    kind: 'condition',
    condition,
    names,
    onCreate: events.includes('create'),
    onUpdate: events.includes('update'),
  };
}

function codeOf(definition: XmlNode, kind: 'error' | 'escalation'): string | undefined {
  return text(child(definition, `${kind}Ref`), `${kind}Code`);
}

function readTrigger(
  reader: Reader,
  element: Element,
  name: string,
  definition: XmlNode,
): Trigger | undefined {
  const startsProcess = positionOf(element) === 'the start event of a process';
  switch (name) {
    case 'Timer':
      return readTimer(reader, definition, element.type !== 'INTERMEDIATE_CATCH_EVENT');
    case 'Message':
      return readMessage(reader, child(definition, 'messageRef'), !startsProcess);
    case 'Signal': {
      const signal = reader.setting(
        text(child(definition, 'signalRef'), 'name'),
        "the signal's name",
        parseName,
      );
      return signal && { kind: 'signal', name: signal };
    }
    case 'Conditional':
      return reader.part(definition, readCondition);
    case 'Error':
    case 'Escalation': {
      const kind = name === 'Error' ? 'error' : 'escalation';
      const code = codeOf(definition, kind);
      if (code?.startsWith('='))
        reader.report('invalid', `the code of a caught ${kind} cannot be an expression`);
      if (kind === 'error' && !element.interrupts) reader.report('invalid', 'an error always interrupts');
      return { kind, code };
    }
    case 'Link':
      return { kind: 'link', name: reader.required(text(definition, 'name'), "the link's name") ?? '' };
    default:
      if (name === 'Cancel' && !element.interrupts)
        reader.report('invalid', 'a cancel event always interrupts');
      return { kind: name === 'Cancel' ? 'cancel' : 'compensation' };
  }
}

function readThrow(reader: Reader, name: string, definition: XmlNode): Behavior {
  switch (name) {
    case 'Message':
      return readJob(reader);
    case 'Terminate':
      return { kind: 'terminate' };
    case 'Cancel':
      return { kind: 'cancel' };
    case 'Link':
      return { kind: 'link' };
    case 'Compensate':
      return { kind: 'compensate', waits: definition.waitForCompletion !== false };
    default: {
      const what = name === 'Signal' ? 'signal' : name === 'Error' ? 'error' : 'escalation';
      const source =
        what === 'signal' ? text(child(definition, 'signalRef'), 'name') : codeOf(definition, what);
      const setting = reader.setting(
        source,
        `the ${what}'s ${what === 'signal' ? 'name' : 'code'}`,
        parseName,
      );
      // A check of a diagram without codes must still see that something is thrown.
      return { kind: 'throw', what, name: setting ?? { value: '' } };
    }
  }
}

export function readEvent(reader: Reader, element: Element): Behavior {
  const { node } = reader;
  const [definition, ...others] = eventDefinitionsOf(node);
  const name = definition?.$type.slice('bpmn:'.length, -'EventDefinition'.length) ?? 'None';
  const position = positionOf(element);
  if (definition) element.interrupts = node.cancelActivity !== false && node.isInterrupting !== false;
  if (others.length > 0) {
    reader.report('unsupported', 'an event with several event definitions is not supported');
  } else if (!ALLOWED[position].includes(name)) {
    reader.report(
      'invalid',
      definition
        ? `${position} cannot have a ${tagOf(definition.$type)}`
        : `${position} needs an event definition`,
    );
  } else if (definition) {
    if (position === 'a throw event' || position === 'an end event')
      return readThrow(reader, name, definition);
    element.trigger = readTrigger(reader, element, name, definition);
    if (position !== 'a catch event' || name === 'Link') return PASS;
    element.catches = [element];
    return { kind: 'wait' };
  }
  return PASS;
}
