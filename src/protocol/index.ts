export { decode, encode } from './codec.js';
export { type ErrorCode, messageOf, TidemillError } from './errors.js';
export { parseJson, stringifyJson } from './json.js';
export * from './keys.js';
export { LIMITS } from './limits.js';
export { type Logger, SILENT_LOGGER } from './logger.js';
export * from './names.js';
export * from './numbers.js';
export type * from './operations.js';
export type * from './resources.js';
export type * from './search.js';
export {
  isVariables,
  setProperty,
  type TemporalValue,
  toVariables,
  type Value,
  type Variables,
} from './values.js';
