// Jobs and listeners.
import { setProperty } from '../../protocol/index.js';
import type { Behavior, JobSettings } from '../behavior.js';
import { type Element, type Listener, TASK_TRANSITIONS } from '../process.js';
import { parseName, type Reader } from '../reader.js';
import { child, children, text, type XmlNode } from '../xml.js';

/** Stands in for a behaviour that could not be read. The problem has been reported, so it never runs. */
export const PASS: Behavior = { kind: 'pass' };

const EVENTS: readonly Listener['event'][] = ['start', 'end', ...TASK_TRANSITIONS];
/** The names that the first release of task listeners used. */
const OLDER_EVENTS = new Map<string | undefined, string>([
  ['create', 'creating'],
  ['assignment', 'assigning'],
  ['update', 'updating'],
  ['complete', 'completing'],
  ['cancel', 'canceling'],
]);

export function parseCount(source: string): number {
  if (!/^\d{1,9}$/.test(source)) throw new Error('is not a whole number');
  return Number(source);
}

export function readHeaders(list: XmlNode | undefined): Readonly<Record<string, string>> {
  const headers: Record<string, string> = {};
  for (const header of children(list, 'values')) {
    const key = text(header, 'key');
    if (key !== undefined && typeof header.value === 'string') setProperty(headers, key, header.value);
  }
  return Object.freeze(headers);
}

function readSettings(
  reader: Reader,
  node: XmlNode | undefined,
  what: string,
  headers: XmlNode | undefined,
): JobSettings | undefined {
  const type = reader.setting(text(node, 'type'), what, parseName);
  const retries = reader.setting(text(node, 'retries') ?? '3', 'the number of retries', parseCount);
  return type && retries && { type, retries, headers: readHeaders(headers) };
}

export function readJobSettings(reader: Reader, definition: XmlNode | undefined): JobSettings | undefined {
  return readSettings(
    reader,
    definition,
    'the job type (zeebe:taskDefinition)',
    reader.extension('zeebe:TaskHeaders'),
  );
}

export function readJob(reader: Reader, definition = reader.extension('zeebe:TaskDefinition')): Behavior {
  const job = readJobSettings(reader, definition);
  return job ? { kind: 'job', job } : PASS;
}

/** The events at which the engine can stop for a listener of this element. */
function eventsOf({ type, behavior }: Element): readonly string[] {
  if (type === 'START_EVENT' || type === 'BOUNDARY_EVENT') return ['end'];
  const neverLeaves = behavior.kind === 'throw' && behavior.what === 'error';
  if (type.endsWith('_GATEWAY') || neverLeaves) return ['start'];
  return behavior.kind === 'user-task' ? EVENTS : ['start', 'end'];
}

export function readListeners(reader: Reader, element: Element): Listener[] | undefined {
  const nodes = ['zeebe:ExecutionListeners', 'zeebe:TaskListeners'].flatMap((type) =>
    children(reader.extension(type), 'listeners'),
  );
  const allowed = eventsOf(element);
  const listeners = nodes.flatMap((node): Listener[] => {
    const written = text(node, 'eventType');
    const event = EVENTS.find((name) => name === (OLDER_EVENTS.get(written) ?? written));
    if (!event || !allowed.includes(event)) {
      reader.report('invalid', `a listener here must be for ${allowed.join(' or ')}, not '${written ?? ''}'`);
      return [];
    }
    const job = readSettings(reader, node, "the listener's job type", child(node, 'headers'));
    if (!job) return [];
    // A listener's job has the headers of its element too.
    const { behavior } = element;
    const shared =
      behavior.kind === 'job'
        ? behavior.job.headers
        : behavior.kind === 'user-task'
          ? behavior.task.headers
          : {};
    return [{ event, job: { ...job, headers: Object.freeze({ ...shared, ...job.headers }) } }];
  });
  return listeners.length > 0
    ? listeners.sort((a, b) => EVENTS.indexOf(a.event) - EVENTS.indexOf(b.event))
    : undefined;
}
