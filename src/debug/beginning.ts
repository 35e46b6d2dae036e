// From a source to a sandbox that stands before its first move.
import type { Catalog } from '../catalog/index.js';
import { deliverLetter, resumeInstance, startInstance } from '../engine/index.js';
import { type Definition, type Element, parseMoment, type Process } from '../model/index.js';
import { type DebugSource, messageOf, TidemillError } from '../protocol/index.js';
import type { Ownership } from '../runtime/index.js';
import { Replay } from '../search/index.js';
import type { DebugLimits } from './limits.js';
import { Models } from './models.js';
import { Sandbox, SandboxFull } from './sandbox.js';
import { checkSteps, Script } from './script.js';
import { Settings } from './settings.js';
import { supplyStandIns } from './stand-ins.js';
import { Stepper } from './stepper.js';
import { listed, tokensOf } from './targets.js';

/** No real instance has so low a block, and the keys are short enough to type. */
const FIRST_BLOCK = 1;

export interface Surroundings {
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly limits: DebugLimits;
}

async function definitionOf(
  catalog: Catalog,
  models: Models,
  tenant: string,
  source: DebugSource,
): Promise<Definition> {
  const { processId: id, version, processDefinitionKey: key } = source;
  let found: Definition | undefined;
  if (key !== undefined) found = await catalog.findEvenDeleted(tenant, 'process', key);
  else if (version === undefined)
    found = models.processes.find(({ process }) => process.id === (id ?? process.id));
  if (id !== undefined) found ??= await catalog.find(tenant, 'process', { id, version });
  if (found) return found;
  if (key !== undefined)
    throw new TidemillError('NOT_FOUND', `There is no process definition with the key ${key}`);
  if (id === undefined) throw new TidemillError('INVALID_ARGUMENT', 'The files hold no executable process');
  throw new TidemillError(
    'NOT_FOUND',
    `There is no process '${id}'${version ? ` with the version ${version}` : ''}`,
  );
}

/** Undefined for the start event without a trigger. */
function startEventOf({ id, root, eventStarts }: Process, eventId: string | undefined): Element | undefined {
  if (root.start && root.start.id === (eventId ?? root.start.id)) return undefined;
  const events = eventStarts.map(({ element }) => element);
  const event =
    eventId === undefined ? events.length === 1 && events[0] : events.find((other) => other.id === eventId);
  if (event) return event;
  const ids = listed([root.start ?? [], events].flat().map((other) => other.id));
  throw new TidemillError('INVALID_ARGUMENT', `Name one of the start events of '${id}': ${ids}`);
}

function timeOf(text: string): number {
  try {
    return parseMoment(text);
  } catch (error) {
    throw new TidemillError('INVALID_ARGUMENT', `now ${messageOf(error)}`);
  }
}

async function copy(
  { catalog, ownership, limits }: Surroundings,
  models: Models,
  tenant: string,
  key: string,
  now: number,
): Promise<Sandbox> {
  const missing = new TidemillError('NOT_FOUND', `There is no process instance with the key ${key}`);
  const history = await ownership.runtime.readHistory(tenant, key);
  if (!history) throw missing;
  if (history.events.length > limits.eventsMax)
    throw new SandboxFull(`A session holds at most ${limits.eventsMax} events`);
  // Also loads the definitions that its past used.
  const named = (await Replay.of(history.id, history.events, catalog)).tokenWith(key);
  if (!named || named.process !== named) throw missing;
  const sandbox = new Sandbox(history.id, history.events, models, limits);
  sandbox.command(
    (run) => {
      const { instance } = run;
      if (instance.suspendedCount > 0) resumeInstance(run, instance.root);
      // The original's request for a lock is with the real holder, who will never answer the copy.
      for (const { id, section } of tokensOf(instance)) {
        if (section) deliverLetter(run, { kind: 'grant', tenant, key: instance.keyOf(id) });
      }
      return undefined;
    },
    Math.max(now, sandbox.now),
  );
  return sandbox;
}

async function prepare(surroundings: Surroundings, tenant: string, source: DebugSource): Promise<Stepper> {
  const { catalog, ownership, limits } = surroundings;
  const { resources, instanceKey, steps, variables = {} } = source;
  const now = source.now === undefined ? ownership.clock.now() : timeOf(source.now);
  if (
    (resources ?? []).reduce((sum, { content }) => sum + Buffer.byteLength(content), 0) >
    limits.sourceBytesMax
  )
    throw new TidemillError('PAYLOAD_TOO_LARGE', `The files are larger than ${limits.sourceBytesMax} bytes`);
  const models = await Models.open(catalog, tenant, resources);
  const settings = new Settings(limits);
  if (instanceKey !== undefined)
    return new Stepper(await copy(surroundings, models, tenant, instanceKey, now), settings, undefined);

  const definition = await definitionOf(catalog, models, tenant, source);
  if (steps) checkSteps(steps, definition.process);
  const event = startEventOf(
    definition.process,
    steps?.[0]?.action === 'start' ? steps[0].elementId : source.startEventId,
  );
  const sandbox = new Sandbox(FIRST_BLOCK, [], models, limits);
  const script = steps && new Script(steps, sandbox, settings);
  sandbox.command((run) => startInstance(run, { definition, variables, event }), now);
  if (script) supplyStandIns(sandbox, sandbox.instance.root);
  return new Stepper(sandbox, settings, script);
}

export async function begin(
  surroundings: Surroundings,
  tenant: string,
  source: DebugSource,
): Promise<Stepper> {
  try {
    return await prepare(surroundings, tenant, source);
  } catch (error) {
    if (!(error instanceof SandboxFull)) throw error;
    throw new TidemillError('PAYLOAD_TOO_LARGE', `${error.message}, and this instance has more`);
  }
}
