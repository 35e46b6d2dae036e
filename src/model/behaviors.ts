// Reads what each kind of BPMN element does.
import { setProperty } from '../protocol/index.js';
import type { Behavior } from './process.js';
import { parseName, type Reader, tagOf } from './reader.js';
import { parseSchedule } from './schedule.js';
import { child, children, text } from './xml.js';

const PASS: Behavior = { kind: 'pass' };

function parseRetries(source: string): number {
  if (!/^\d{1,9}$/.test(source)) throw new Error('is not a whole number');
  return Number(source);
}

function readJob(reader: Reader): Behavior {
  const definition = reader.extension('zeebe:TaskDefinition');
  const type = reader.setting(text(definition, 'type'), 'the job type (zeebe:taskDefinition)', parseName);
  const retries = reader.setting(text(definition, 'retries') ?? '3', 'the number of retries', parseRetries);
  const headers: Record<string, string> = {};
  for (const header of children(reader.extension('zeebe:TaskHeaders'), 'values')) {
    const key = text(header, 'key');
    if (key !== undefined && typeof header.value === 'string') setProperty(headers, key, header.value);
  }
  return type && retries ? { kind: 'job', job: { type, retries, headers: Object.freeze(headers) } } : PASS;
}

function readEvent(reader: Reader): Behavior {
  const { node } = reader;
  const definitions = [...children(node, 'eventDefinitions'), ...children(node, 'eventDefinitionRef')];
  const [definition] = definitions;
  const catches = node.$type === 'bpmn:IntermediateCatchEvent';
  if (!definition) {
    if (catches) reader.report('invalid', 'a catch event needs an event definition');
    return PASS;
  }
  if (!catches || definitions.length > 1 || definition.$type !== 'bpmn:TimerEventDefinition') {
    const names = definitions.map(({ $type }) => tagOf($type)).join(' with ');
    reader.report('unsupported', `${names} is not supported on ${tagOf(node.$type)}`);
    return PASS;
  }
  const date = text(child(definition, 'timeDate'), 'body');
  const form = date === undefined ? 'duration' : 'date';
  const source = date ?? text(child(definition, 'timeDuration'), 'body');
  const schedule = reader.setting(source, `the timer's ${form}`, (value) => parseSchedule(form, value));
  return schedule ? { kind: 'timer', timer: { form, schedule } } : PASS;
}

export function readBehavior(reader: Reader): Behavior {
  const { node } = reader;
  for (const feature of ['loopCharacteristics', 'triggeredByEvent', 'isForCompensation']) {
    if (node[feature]) reader.report('unsupported', `${feature} is not supported`);
  }
  switch (node.$type) {
    case 'bpmn:Process':
    case 'bpmn:SubProcess':
      return { kind: 'scope' };
    case 'bpmn:ServiceTask':
      return readJob(reader);
    case 'bpmn:StartEvent':
    case 'bpmn:EndEvent':
    case 'bpmn:IntermediateCatchEvent':
      return readEvent(reader);
    case 'bpmn:ExclusiveGateway':
      return { kind: 'exclusive' };
    case 'bpmn:ParallelGateway':
      return { kind: 'parallel' };
    default:
      reader.report('unsupported', `${tagOf(node.$type)} is not supported`);
      return PASS;
  }
}
