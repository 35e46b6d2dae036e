import type { BatchOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';

export const BATCH_OPERATIONS: OperationTable<keyof BatchOperations> = {};
