// Models in a few words. An element's kind follows from its id, and `a > b > c` joins elements.
import { checkResources } from '../../src/verify/index.js';
import { definitions, end, flow, start, tag, task, timer, timerDefinition } from '../support/bpmn.js';

const GATEWAYS = { xor: 'exclusive', and: 'parallel', or: 'inclusive', race: 'eventBased' };

export const error = (code = undefined) => tag('errorEventDefinition', { errorRef: code });
export const escalation = () => tag('escalationEventDefinition', { escalationRef: 'late' });
export const signal = (name = 'ping') => tag('signalEventDefinition', { signalRef: name });
export const once = () => timerDefinition('PT1H');

export const boundary = (id, attachedToRef, definition, cancelActivity = true) =>
  tag('boundaryEvent', { id, attachedToRef, cancelActivity }, definition);

function elementOf(id) {
  const kind = /^[a-z]+/.exec(id)[0];
  if (GATEWAYS[kind]) return tag(`${GATEWAYS[kind]}Gateway`, { id });
  if (kind === 'start') return start(id);
  if (kind === 'end') return end(id);
  if (kind === 'kill') return end(id, tag('terminateEventDefinition'));
  if (kind === 'fail') return end(id, error('E1'));
  if (kind === 'wait') return timer(id, 'PT1H');
  return task(id);
}

/**
 * Each part is a path or XML. A flow that leaves `xor` or `or` beside others gets a variable of its own
 * as its condition, unless one is written as in `xor [=x > 1] > a`.
 */
export function draw(...parts) {
  const all = parts.flat(Infinity);
  const xml = all.filter((part) => part.startsWith('<'));
  const paths = all.filter((part) => !part.startsWith('<')).map((path) => path.split(/ > (?![^[]*\])/));
  const idOf = (step) => step.split(' ')[0];
  const flows = paths.flatMap((path) =>
    path.slice(1).map((to, index) => [idOf(path[index]), idOf(to), /\[(.*)\]/.exec(path[index])?.[1]]),
  );
  const written = new Set(xml.map((part) => / id="([^"]+)"/.exec(part)?.[1]));
  const ids = [...new Set(paths.flat().map(idOf))].filter((id) => !written.has(id));
  const splits = (id) => /^x?or/.test(id) && flows.filter(([from]) => from === id).length > 1;
  return [
    ...xml,
    ...ids.map(elementOf),
    ...flows.map(([from, to, condition]) =>
      flow(from, to, condition ?? (splits(from) ? `=${from}_${to}` : undefined)),
    ),
  ];
}

export const sub = (id, ...parts) => tag('subProcess', { id }, draw(parts));

/** Its start event is `on_ID`. */
export const eventSub = (id, definition, isInterrupting, ...parts) =>
  tag(
    'subProcess',
    { id, triggeredByEvent: true },
    draw(tag('startEvent', { id: `on_${id}`, isInterrupting }, definition), parts),
  );

export function file(parts, { id = 'p', isExecutable = true } = {}) {
  const content = definitions(
    tag('process', { id, isExecutable, 'xmlns:tidemill': 'urn:tidemill:bpmn:1' }, draw(parts)),
    ['E1', 'E2'].map((code) => tag('error', { id: code, errorCode: code })),
    tag('escalation', { id: 'late', escalationCode: 'late' }),
    ['ping', 'pong'].map((name) => tag('signal', { id: name, name })),
  );
  return { name: `${id}.bpmn`, content };
}

export const reportOf = async (...parts) => (await checkResources([file(parts)]))[0];

export const brief = ({ problems }, severity = 'error') =>
  problems
    .filter((problem) => problem.severity === severity)
    .map(({ code, elementId }) => `${code} ${elementId}`);

export const errorsOf = async (...parts) => brief(await reportOf(parts));
