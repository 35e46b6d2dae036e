// Checks of the messages on the hot path, by hand: a schema library costs more here than the command itself.
import { checkName, LIMITS, TidemillError, type WaitOptions } from '../protocol/index.js';

const NAMES_MAX = 1000;
export const TAGS_MAX = 10;
/** Camunda's clients refuse an answer with any other. */
export const TAG = /^[A-Za-z][\w:.-]{0,99}$/;
export const TAG_RULE = 'a letter, then up to 99 letters, digits or any of _ - : .';

export function invalid(message: string): TidemillError {
  return new TidemillError('INVALID_ARGUMENT', message);
}

export function checkInteger(
  value: unknown,
  what: string,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  throw invalid(`${what} must be a whole number from ${min} to ${max}`);
}

export function checkDelay(value: unknown, what: string, min: number): number {
  return checkInteger(value, what, min, LIMITS.delayMsMax);
}

export function checkText(value: unknown, what: string): string {
  if (typeof value === 'string') return value;
  throw invalid(`${what} must be a string`);
}

export function checkFields(value: unknown, what: string): Record<string, unknown> {
  if (typeof value === 'object' && value !== null) return value as Record<string, unknown>;
  throw invalid(`${what} must be an object`);
}

export function checkOptionalName(value: unknown, what: string): string | undefined {
  return value === undefined ? undefined : checkName(value, what);
}

export function checkTexts(value: unknown, what: string, lengthMax = NAMES_MAX): string[] | undefined {
  if (value === undefined) return undefined;
  if (!Array.isArray(value) || value.length > lengthMax)
    throw invalid(`${what} must be a list of at most ${lengthMax} strings`);
  return value.map((item) => checkText(item, `Each of ${what}`));
}

export function checkTags(value: unknown): string[] | undefined {
  const tags = checkTexts(value, 'tags', TAGS_MAX);
  if (tags?.some((tag) => !TAG.test(tag))) throw invalid(`A tag must be ${TAG_RULE}`);
  return tags?.length ? [...new Set(tags)] : undefined;
}

export function checkWaitOptions(value: unknown): WaitOptions {
  const { fetchVariables, rejectOnIncident } = checkFields(value, 'The options');
  return {
    fetchVariables: checkTexts(fetchVariables, 'fetchVariables'),
    rejectOnIncident: rejectOnIncident === true,
  };
}
