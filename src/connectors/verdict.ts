// From a call's outcome and its task's headers to what becomes of the job, as Camunda's connectors decide it.
import { Temporal } from 'temporal-polyfill';
import { compileExpression, type Expression, FeelFunction, type FeelValue, toValue } from '../feel/index.js';
import {
  type ActivatedJob,
  type AgentTest,
  isName,
  isVariables,
  LIMITS,
  messageOf,
  type Value,
  type Variables,
} from '../protocol/index.js';
import { ConnectorFailure } from './connector.js';
import { CONNECTOR_LIMITS } from './limits.js';
import { contextOver, memberOf, textOf } from './values.js';

export type Verdict =
  | { kind: 'complete'; variables: Variables }
  | { kind: 'throw'; code: string; message: string; variables: Variables }
  | { kind: 'fail'; message: string; retries: number; backoffMs: number; variables: Variables };

export interface Handling {
  readonly resultVariable: string | undefined;
  readonly resultExpression: Expression | undefined;
  readonly errorExpression: Expression | undefined;
  readonly backoffMs: number | undefined;
}

/** The parameters of the functions that an error expression can call. All but the first may be left out. */
const ERROR_FUNCTIONS = {
  bpmnError: ['code', 'message', 'variables'],
  jobError: ['message', 'variables', 'retries', 'timeout'],
  ignoreError: ['variables'],
} as const;
const PARAMETERS_MAX = 4;

const badHeader = (name: string, reason: string): ConnectorFailure =>
  new ConnectorFailure('INVALID_INPUT', `The header ${name} ${reason}`, { isFinal: true });

function millisecondsOf(duration: string, header: string): number {
  try {
    const total = Temporal.Duration.from(duration).total('milliseconds');
    if (total >= 0 && total <= LIMITS.delayMsMax) return Math.round(total);
  } catch {
    // Refused below.
  }
  throw badHeader(header, `needs a duration such as PT30S, not '${duration.slice(0, 50)}'`);
}

const handlingByHeaders = new WeakMap<object, Handling>();

/** Read before the call, so that a mistake in a header does not come to light after the call has had its effect. */
export function readHandling(headers: Readonly<Record<string, string>>): Handling {
  const known = handlingByHeaders.get(headers);
  if (known) return known;
  const text = (name: string): string | undefined => headers[name]?.trim() || undefined;
  const expression = (name: string): Expression | undefined => {
    const source = text(name)?.replace(/^=/, '');
    try {
      return source ? compileExpression(source) : undefined;
    } catch (error) {
      throw badHeader(name, `is not valid FEEL: ${messageOf(error)}`);
    }
  };
  const backoff = text('retryBackoff');
  const handling = {
    resultVariable: text('resultVariable'),
    resultExpression: expression('resultExpression'),
    errorExpression: expression('errorExpression'),
    backoffMs: backoff === undefined ? undefined : millisecondsOf(backoff, 'retryBackoff'),
  };
  handlingByHeaders.set(headers, handling);
  return handling;
}

/** A FEEL function takes a fixed number of arguments, so the expression runs with fewer until its call fits. */
function evaluateErrorExpression(expression: Expression, scopes: FeelValue[], now: number): Value {
  const context = contextOver(scopes, now);
  for (let omitted = 0; omitted < PARAMETERS_MAX; omitted++) {
    const calls = { tried: 0, made: 0 };
    const lookup = (name: string): FeelValue | undefined => {
      if (!Object.hasOwn(ERROR_FUNCTIONS, name)) return context.lookup(name);
      const all = ERROR_FUNCTIONS[name as keyof typeof ERROR_FUNCTIONS];
      calls.tried++;
      return new FeelFunction(all.slice(0, Math.max(0, all.length - omitted)), (args) => {
        calls.made++;
        return { errorType: name, ...Object.fromEntries(all.map((each, at) => [each, args[at] ?? null])) };
      });
    };
    const result = expression.evaluate({ ...context, lookup });
    if (result !== null || calls.made === calls.tried) return toValue(result);
  }
  throw badHeader('errorExpression', 'calls an error function with arguments that it does not take');
}

function verdictOfError(error: Value, ignored: Variables): Verdict | undefined {
  if (error === null || (isVariables(error) && Object.keys(error).length === 0)) return undefined;
  const member = (name: string): Value => memberOf(error, name) ?? null;
  const given = member('variables');
  const variables = isVariables(given) ? given : {};
  const message = textOf(member('message') ?? member('errorMessage') ?? '');
  const code = textOf(member('code') ?? member('errorCode') ?? '');
  switch (member('errorType')) {
    case 'ignoreError':
      return { kind: 'complete', variables: given === null ? ignored : variables };
    case 'bpmnError':
      if (!isName(code)) throw badHeader('errorExpression', 'gives a BPMN error without a usable code');
      return { kind: 'throw', code, message, variables };
    case 'jobError': {
      const retries = member('retries') ?? 0;
      if (typeof retries !== 'number' || !Number.isSafeInteger(retries))
        throw badHeader('errorExpression', 'gives retries that are not a whole number');
      const backoffMs = millisecondsOf(textOf(member('timeout') ?? 'PT0S'), 'errorExpression');
      return { kind: 'fail', message, retries: Math.min(retries, 2 ** 31 - 1), backoffMs, variables };
    }
    default:
      throw badHeader('errorExpression', 'must give null, bpmnError(), jobError() or ignoreError()');
  }
}

export function describeFailure({ code, message, how }: ConnectorFailure): NonNullable<AgentTest['error']> {
  return { code, message, variables: how.variables ?? {} };
}

/** Spends a retry, or all of them if another attempt would fail in the same way. */
export function failing(job: ActivatedJob, failure: ConnectorFailure, backoffMs?: number): Verdict {
  const { backoffMsFirst, backoffMsMax, retryAfterMsMax } = CONNECTOR_LIMITS;
  const { isFinal, retryAfterMs = 0 } = failure.how;
  const usual = backoffMs ?? Math.min(backoffMsMax, backoffMsFirst * 2 ** (job.attempt - 1));
  const retries = isFinal ? 0 : Math.max(0, job.retries - 1);
  return {
    kind: 'fail',
    message: failure.message,
    retries,
    backoffMs: retries === 0 ? 0 : Math.max(usual, Math.min(Math.ceil(retryAfterMs) || 0, retryAfterMsMax)),
    variables: { error: describeFailure(failure) },
  };
}

export function verdictOnFailure(
  job: ActivatedJob,
  handling: Handling,
  failure: ConnectorFailure,
  now: number,
): Verdict {
  const { errorExpression, backoffMs } = handling;
  const scope = { error: describeFailure(failure), job: { retries: job.retries } };
  const chosen =
    errorExpression && verdictOfError(evaluateErrorExpression(errorExpression, [scope], now), {});
  return chosen ?? failing(job, failure, backoffMs);
}

/** `otherwise` gives the variables when the task names no result. */
export function verdictOnResponse(
  job: ActivatedJob,
  { resultVariable, resultExpression, errorExpression }: Handling,
  response: Value,
  now: number,
  otherwise?: (response: Value) => Variables,
): Verdict {
  // The response's members are in scope by themselves too, but cannot pose as an error.
  const scope = { response, job: { retries: job.retries } };
  const mapped = resultExpression
    ? toValue(resultExpression.evaluate(contextOver([scope, response], now)))
    : null;
  if (mapped !== null && !isVariables(mapped))
    throw badHeader('resultExpression', 'must give a context, such as {total: body.total}');
  const variables =
    resultVariable === undefined && !resultExpression
      ? (otherwise?.(response) ?? {})
      : { ...(resultVariable !== undefined && { [resultVariable]: response }), ...mapped };
  const others = isVariables(response) ? Object.entries(response).filter(([name]) => name !== 'error') : [];
  const scopes = [
    scope,
    ...(resultExpression || resultVariable ? [variables] : []),
    Object.fromEntries(others),
  ];
  const chosen =
    errorExpression && verdictOfError(evaluateErrorExpression(errorExpression, scopes, now), variables);
  return chosen ?? { kind: 'complete', variables };
}
