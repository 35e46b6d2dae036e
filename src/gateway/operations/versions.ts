import type { VersionOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';

export const VERSION_OPERATIONS: OperationTable<keyof VersionOperations> = {};
