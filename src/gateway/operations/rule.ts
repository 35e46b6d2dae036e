import type { OperationName, Permission } from '../../protocol/index.js';

/** Who may call an operation. With a list, any of them is enough. */
export type Rule = 'signed-in' | Permission | readonly Permission[];

export type RuleTable<Names extends OperationName> = { readonly [Name in Names]: Rule };
