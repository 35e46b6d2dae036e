// Checks a connector's input. A modeller writes most settings as text, and leaves unused ones empty.
import { z } from 'zod';
import { isVariables, type Value, type Variables } from '../protocol/index.js';
import { ConnectorFailure } from './connector.js';
import { CONNECTOR_LIMITS } from './limits.js';

const TIMEOUT_SECONDS_DEFAULT = 20;

export const invalidInput = (message: string): ConnectorFailure =>
  new ConnectorFailure('INVALID_INPUT', message, { isFinal: true });

export function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

export const FLAG = optional(z.union([z.boolean(), z.stringbool()], 'expected true or false'));
export const ANY_VALUE = z.custom<Value>().optional();
export const MEMBERS = optional(z.custom<Variables>(isVariables, 'expected a context'));

/** In milliseconds. 0 asks for no limit, and gets the longest. */
export const SECONDS = optional(z.coerce.number().min(0)).transform((seconds = TIMEOUT_SECONDS_DEFAULT) =>
  Math.min(Math.ceil(seconds * 1000) || Infinity, CONNECTOR_LIMITS.timeoutMsMax),
);

export function readInput<T>(schema: z.ZodType<T>, input: Variables): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map(({ path, message }) => {
    const reason = /received (undefined|null)$/.test(message) ? 'is missing' : `is not valid (${message})`;
    return `The input ${path.join('.')} ${reason}`;
  });
  throw invalidInput(problems.join('. '));
}
