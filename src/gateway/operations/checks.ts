import type { CheckOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';

export const CHECK_OPERATIONS: OperationTable<keyof CheckOperations> = {
  check: () => Promise.reject(new Error('unwritten')),
};
