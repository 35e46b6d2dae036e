import type { Value } from '../protocol/index.js';
import { isNumeric } from './numbers.js';

export type FeelValue = Value;

export function typeNameOf(value: FeelValue): string {
  if (value === null) return 'null';
  if (isNumeric(value)) return 'number';
  if (typeof value !== 'object') return typeof value;
  return Array.isArray(value) ? 'list' : 'context';
}
