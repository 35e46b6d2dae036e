import type { Numeric } from '../../protocol/index.js';
import type { TypeNode } from './type-names.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '**';
export type ComparisonOperator = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** `name in source`, or `name in source..end`. */
export interface Iteration {
  readonly name: string;
  readonly source: Node;
  readonly end: Node | null;
}

export interface Entry {
  readonly key: string;
  readonly value: Node;
}

export interface Parameter {
  readonly name: string;
  readonly type: TypeNode | null;
}

export type Node = Readonly<
  | { kind: 'literal'; value: null | boolean | string | Numeric }
  | { kind: 'temporal'; text: string }
  /** `spacedAt` is where a name of several words stands without backticks. */
  | { kind: 'name'; name: string; spacedAt: number | null }
  | { kind: 'path'; target: Node; name: string }
  | { kind: 'filter'; target: Node; condition: Node }
  | { kind: 'call'; callee: Node; args: Node[]; argumentNames: string[] | null }
  | { kind: 'negation'; operand: Node }
  | { kind: 'arithmetic'; operator: ArithmeticOperator; left: Node; right: Node }
  | { kind: 'comparison'; operator: ComparisonOperator; left: Node; right: Node }
  | { kind: 'between'; subject: Node; low: Node; high: Node }
  | { kind: 'in'; subject: Node; tests: Node[] }
  | { kind: 'instance'; subject: Node; type: TypeNode }
  | { kind: 'and'; operands: Node[] }
  | { kind: 'or'; operands: Node[] }
  | { kind: 'if'; condition: Node; consequent: Node; alternative: Node }
  | { kind: 'for'; iterations: Iteration[]; body: Node }
  | { kind: 'quantified'; every: boolean; iterations: Iteration[]; body: Node }
  | { kind: 'list'; items: Node[] }
  | { kind: 'context'; entries: Entry[] }
  | { kind: 'function'; parameters: Parameter[]; body: Node }
  | { kind: 'interval'; start: Node; end: Node; startIncluded: boolean; endIncluded: boolean }
  | { kind: 'test'; operator: ComparisonOperator; endpoint: Node }
>;

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** No tests at all is the dash, which anything passes. */
export interface TestsNode {
  readonly negated: boolean;
  readonly tests: readonly Node[];
}
