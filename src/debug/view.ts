// What a session shows. Values are shared with the instance, which never changes them.
import {
  type BareWait,
  describeWaits,
  type Instance,
  type Token,
  visibleVariables,
} from '../engine/index.js';
import { pooled } from '../feel/index.js';
import type { Flow } from '../model/index.js';
import {
  type DebugFlow,
  type DebugIncident,
  type DebugJob,
  type DebugScope,
  type DebugSummary,
  type DebugToken,
  type DebugView,
  encode,
  type HistoryEntry,
  parseKey,
  setProperty,
  type Value,
} from '../protocol/index.js';
import { flowOf, historyOf, Replay, tokenOf } from '../search/index.js';
import { watch } from './expressions.js';
import type { DebugLimits } from './limits.js';
import { isStopped, type Sandbox } from './sandbox.js';
import type { Stepper } from './stepper.js';
import { tokensOf } from './targets.js';

function replayOf({ instance, events, definitions }: Sandbox): Replay {
  return new Replay(instance.id, events, definitions);
}

export function wholeHistoryOf(sandbox: Sandbox): HistoryEntry[] {
  const replay = replayOf(sandbox);
  return historyOf(replay, replay.instance.root);
}

/** Wording every entry of a long run would cost several times its fold. Uses the replay up. */
function latestHistoryOf(replay: Replay, count: number): HistoryEntry[] {
  const steps = replay.steps.splice(0);
  for (let tail = count * 4; ; tail *= 4) {
    const from = Math.max(0, steps.length - tail);
    // An attempt's number is a count of the leases before it.
    const leases = steps.slice(0, from).filter(({ event }) => event.type === 'JobLeased');
    replay.steps.length = 0;
    for (const step of leases.concat(steps.slice(from))) replay.steps.push(step);
    const entries = historyOf(replay, replay.instance.root).slice(leases.length);
    if (entries.length >= count || from === 0) return entries.slice(-count);
  }
}

function flowsOf({ steps }: Replay): DebugFlow[] {
  const flows = new Map<Flow, DebugFlow>();
  for (const step of steps) {
    const flow = flowOf(step);
    if (!flow) continue;
    const processId = step.definition.process.id;
    const taken = flows.get(flow) ?? { processId, flowId: flow.id, count: 0 };
    taken.count++;
    flows.set(flow, taken);
  }
  return [...flows.values()];
}

function describeTokens(instance: Instance, tokens: readonly Token[]): DebugToken[] {
  const waits = new Map(tokens.map((token): [Token, BareWait[]] => [token, []]));
  for (const wait of describeWaits(instance, instance.root)) {
    const { block = 0, offset = 0 } = parseKey(wait.key) ?? {};
    const item = instance.items.get(instance.idOf(block, offset) ?? -1);
    if (item) waits.get(tokenOf(item))?.push(wait);
  }
  return tokens.map((token) => ({
    key: instance.keyOf(token.id),
    elementId: token.element.id,
    elementType: token.element.type,
    processId: token.definition.process.id,
    processInstanceKey: instance.keyOf(token.process.id),
    scopeKey: token.parent ? instance.keyOf(token.parent.id) : null,
    stopped: isStopped(token),
    waits: waits.get(token) ?? [],
  }));
}

function describeScopes(instance: Instance, tokens: readonly Token[], bytesMax: number): DebugScope[] {
  // Every called process may have the same large list.
  const sizes = new Map<Value, number>();
  let bytesLeft = bytesMax;
  return tokens
    .filter((token) => token.variables?.size ?? !token.parent)
    .map((token) => {
      const scope: DebugScope = {
        key: instance.keyOf(token.id),
        elementId: token.element.id,
        variables: {},
        omitted: [],
      };
      for (const [name, value] of token.variables ?? []) {
        const size = sizes.get(value) ?? Buffer.byteLength(encode(value));
        sizes.set(value, size);
        if (size > bytesLeft) {
          scope.omitted.push(name);
          continue;
        }
        bytesLeft -= size;
        // A loop's unfinished output is the one value that grows in place, and this copies it.
        setProperty(scope.variables, name, visibleVariables(token, [name])[name] as Value);
      }
      return scope;
    });
}

function describeJob(instance: Instance, { id, element, job }: Token): DebugJob[] {
  if (!job) return [];
  const { type, retries } = job;
  const state = job.state === 'failed' || job.state === 'backing-off' ? job.state : 'ready';
  return [
    {
      key: instance.keyOf(job.id),
      type,
      elementId: element.id,
      tokenKey: instance.keyOf(id),
      retries,
      state,
    },
  ];
}

function describeIncident(instance: Instance, { id, element, incident }: Token): DebugIncident[] {
  if (!incident) return [];
  const { errorType, message } = incident;
  return [
    {
      key: instance.keyOf(incident.id),
      elementId: element.id,
      tokenKey: instance.keyOf(id),
      errorType,
      message,
    },
  ];
}

export function viewOf(summary: DebugSummary, stepper: Stepper, limits: DebugLimits): DebugView {
  const { sandbox, settings, script, focus } = stepper;
  const { instance } = sandbox;
  const all = tokensOf(instance);
  const shown = new Set(all.slice(0, limits.viewTokensMax));
  // The focus and the scopes around it are never left out. After the end, the process still has its variables.
  for (let token: Token | undefined = focus; token; token = token.parent) shown.add(token);
  const tokens = all.filter((token) => shown.has(token));
  const replay = replayOf(sandbox);
  return {
    ...summary,
    stop: stepper.stop,
    canStepBack: stepper.canStepBack,
    focusKey: instance.keyOf(focus.id),
    tokens: describeTokens(instance, tokens),
    flows: flowsOf(replay),
    scopes: describeScopes(instance, [...shown], limits.viewVariableBytesMax),
    jobs: tokens.flatMap((token) => describeJob(instance, token)),
    incidents: tokens.flatMap((token) => describeIncident(instance, token)),
    omittedTokenCount: all.length - tokens.length,
    watches: pooled(() => settings.watches.map((expression) => watch(expression, focus, sandbox.now))),
    breakpoints: [...settings.breakpoints],
    mocks: [...settings.mocks.values()],
    replay: script ? { steps: [...script.steps], position: script.position } : null,
    history: latestHistoryOf(replay, limits.viewHistoryMax),
  };
}
