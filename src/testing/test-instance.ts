import { AssertionError } from 'node:assert';
import { inspect, isDeepStrictEqual } from 'node:util';
import type { AnyVariables, Mill } from '../client/index.js';
import { encode, type InstanceState, toVariables, type Wait } from '../protocol/index.js';

function describeWait({ kind, elementId, eventId, name, correlationKey, dueDate }: Wait): string {
  if (kind === 'incident') return `'${elementId}' has an incident: ${name ?? ''}`;
  const what = [
    kind === 'user-task'
      ? 'a person'
      : kind === 'ad-hoc'
        ? 'an activation'
        : kind === 'join'
          ? 'other tokens'
          : `the ${kind}`,
    name !== null && `'${name}'`,
    correlationKey !== null && `with the key '${correlationKey}'`,
    eventId !== null && `of '${eventId}'`,
    kind === 'timer' && `at ${dueDate ?? ''}`,
  ];
  return `'${elementId}' waits for ${what.filter(Boolean).join(' ')}`;
}

const listOf = (ids: Iterable<string>): string => Array.from(ids, (id) => `'${id}'`).join(', ');

/** One instance under test. Every call first lets the engine and the mocks come to rest. */
export class TestInstance {
  readonly #mill: Mill;
  readonly #isElement: (id: string) => boolean;
  readonly #settle: () => Promise<void>;

  constructor(
    readonly key: string,
    mill: Mill,
    settle: () => Promise<void>,
    isElement: (id: string) => boolean,
  ) {
    this.#isElement = isElement;
    this.#mill = mill;
    this.#settle = settle;
  }

  async state(): Promise<InstanceState> {
    await this.#settle();
    return (await this.#mill.getInstance(this.key)).state;
  }

  async variables(): Promise<AnyVariables> {
    await this.#settle();
    return this.#mill.getVariables(this.key);
  }

  async waits(): Promise<Wait[]> {
    await this.#settle();
    return this.#mill.getWaits(this.key);
  }

  /** The ids of the elements that have completed, in that order, called processes included. */
  async path(): Promise<string[]> {
    await this.#settle();
    const history = await this.#mill.getHistory(this.key);
    const isDrawn = (type: unknown): boolean =>
      !['PROCESS', 'MULTI_INSTANCE_BODY', 'AD_HOC_SUB_PROCESS_INNER_INSTANCE'].includes(type as string);
    return history
      .filter(({ type, details }) => type === 'ElementCompleted' && isDrawn(details.elementType))
      .map(({ elementId }) => elementId);
  }

  /** Completes the oldest job or user task at this element. `result` is what a handler would return. */
  complete(elementId: string, result?: object): Promise<void> {
    return this.#act(elementId, ['job', 'user-task'], ({ kind, key }) =>
      kind === 'job' ? this.#mill.completeJob(key, result) : this.#completeTask(key, result),
    );
  }

  /** Without retries, the job gets an incident. */
  fail(elementId: string, failure?: Parameters<Mill['failJob']>[1]): Promise<void> {
    return this.#act(elementId, ['job'], ({ key }) => this.#mill.failJob(key, failure));
  }

  throwError(elementId: string, code: string, variables?: object): Promise<void> {
    return this.#act(elementId, ['job'], ({ key }) => this.#mill.throwError(key, code, { variables }));
  }

  /** Sets these variables, if any, where the incident is, and tries its step again. */
  resolveIncident(elementId: string, variables?: object): Promise<void> {
    return this.#act(elementId, ['incident'], async ({ key }) => {
      if (variables)
        await this.#mill.setVariables((await this.#mill.getIncident(key)).elementInstanceKey, variables);
      await this.#mill.resolveIncident(key);
    });
  }

  async setVariables(variables: object): Promise<void> {
    await this.#mill.setVariables(this.key, variables);
    await this.#settle();
  }

  async cancel(): Promise<void> {
    await this.#mill.cancel(this.key);
    await this.#settle();
  }

  /** Tokens stand at exactly these elements, without an incident. Scopes around them need not be named. */
  async expectWaitingAt(...elementIds: string[]): Promise<void> {
    const waits = await this.waits();
    const { items } = await this.#mill.searchElementInstances({
      filter: {
        rootProcessInstanceKey: (await this.#mill.getInstance(this.key)).rootProcessInstanceKey ?? this.key,
        state: 'ACTIVE',
      },
      page: { limit: 10_000 },
    });
    const isScope = (id: string): boolean =>
      !items.some(({ elementId, type }) => elementId === id && !/SUB_PROCESS|CALL_ACTIVITY|BODY/.test(type));
    const all = new Set([...waits, ...items].map(({ elementId }) => elementId));
    const required = waits.filter(({ elementId, eventId }) => eventId === null || !isScope(elementId));
    const fits =
      elementIds.every((id) => all.has(id)) &&
      required.every(({ elementId, kind }) => kind !== 'incident' && elementIds.includes(elementId));
    if (!fits || waits.length === 0) await this.#refute(`to wait at ${listOf(elementIds)}`);
  }

  async expectCompleted(): Promise<void> {
    if ((await this.state()) !== 'COMPLETED') await this.#refute('to have completed');
  }

  async expectTerminated(): Promise<void> {
    if ((await this.state()) !== 'TERMINATED') await this.#refute('to have been cancelled');
  }

  /** `message` is a part of the incident's message, or a pattern for it. */
  async expectIncident(elementId: string, message: string | RegExp = ''): Promise<void> {
    const fits = ({ kind, elementId: at, name }: Wait): boolean =>
      kind === 'incident' &&
      at === elementId &&
      (typeof message === 'string' ? (name ?? '').includes(message) : (name ?? '').search(message) >= 0);
    if (!(await this.waits()).some(fits))
      await this.#refute(
        `to have an incident at '${elementId}'${message === '' ? '' : ` with ${inspect(message)}`}`,
      );
  }

  /** These elements have completed in this order, with or without others between them. */
  async expectPassed(...elementIds: string[]): Promise<void> {
    const path = await this.path();
    let at = 0;
    if (!elementIds.every((id) => (at = path.indexOf(id, at) + 1) > 0))
      await this.#refute(`to have passed ${listOf(elementIds)}`);
  }

  async expectNotPassed(...elementIds: string[]): Promise<void> {
    const path = await this.path();
    // A misspelt id would pass for ever.
    const unknown = elementIds.filter((id) => !this.#isElement(id));
    if (unknown.length > 0)
      throw new AssertionError({ message: `No deployed process has ${listOf(unknown)}` });
    const passed = elementIds.filter((id) => path.includes(id));
    if (passed.length > 0) await this.#refute(`not to have passed ${listOf(passed)}`);
  }

  /** The instance has these variables with equal values, and may have others. */
  async expectVariables(variables: object): Promise<void> {
    const all = await this.variables();
    const expected = toVariables(variables);
    const actual = Object.fromEntries(Object.entries(all).filter(([name]) => Object.hasOwn(expected, name)));
    // Dates and durations keep their fields out of sight, and would all look equal.
    if (isDeepStrictEqual(JSON.parse(encode(actual)), JSON.parse(encode(expected)))) return;
    const message = `Expected the instance to have the variables ${inspect(expected, { depth: 8 })}, but it has ${inspect(actual, { depth: 8 })}`;
    throw new AssertionError({ message, actual, expected });
  }

  /** The answer comes only when the task's listeners have run, and mocks run them. */
  async #completeTask(key: string, variables: object | undefined): Promise<void> {
    const completed = this.#mill.completeUserTask(key, variables);
    completed.catch(() => undefined);
    await this.#settle();
    if ((await this.#mill.getUserTask(key)).state !== 'COMPLETING') await completed;
  }

  async #act(elementId: string, kinds: Wait['kind'][], act: (wait: Wait) => Promise<void>): Promise<void> {
    const wait = (await this.waits()).find(
      (other) => other.elementId === elementId && kinds.includes(other.kind),
    );
    if (!wait)
      return this.#refute(
        `to have ${kinds[0] === 'incident' ? 'an' : 'a'} ${kinds.join(' or ').replace('-', ' ')} at '${elementId}'`,
      );
    await act(wait);
    await this.#settle();
  }

  async #refute(expectation: string): Promise<never> {
    const state = await this.state();
    const waits = new Set((await this.waits()).map(describeWait));
    const standing =
      state === 'ACTIVE'
        ? [...waits].join(', and ')
        : state === 'COMPLETED'
          ? 'it has completed'
          : 'it was cancelled';
    const path = await this.path();
    const passed = `${path.length > 50 ? '… ' : ''}${path.slice(-50).join(' → ') || 'nothing'}`;
    throw new AssertionError({
      message: `Expected the instance ${expectation}, but ${standing}.\nIt has passed ${passed}`,
    });
  }
}
