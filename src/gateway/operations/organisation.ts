import type { OrganisationOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const ORGANISATION_OPERATIONS: OperationTable<keyof OrganisationOperations> = {};

export const ORGANISATION_RULES: RuleTable<keyof OrganisationOperations> = {};
