import type { Expression } from '../expression.js';
import { parseExpression } from '../syntax/parse.js';
import type { Node } from '../syntax/tree.js';

const TREES = new WeakMap<Expression, Node>();

/** Parsed again, so that an expression which only runs does not keep its tree. */
export function treeOf(expression: Expression): Node {
  let tree = TREES.get(expression);
  if (!tree) TREES.set(expression, (tree = parseExpression(expression.source)));
  return tree;
}
