import type { DebugOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';

export const DEBUG_OPERATIONS: OperationTable<keyof DebugOperations> = {};
