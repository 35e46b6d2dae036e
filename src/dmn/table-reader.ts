// Reads the columns and rules of a decision table.
import type { Compiler } from './boxes.js';
import { NOTHING, type Test } from './reader.js';
import type { Logic } from './scope.js';
import { child, children, type DmnNode, text } from './xml.js';

export interface Input {
  readonly id: string;
  readonly label: string;
  readonly place: string;
  /** The name under which the rules see its value, besides `?`. */
  readonly variable: string | undefined;
  readonly value: Logic;
}

export interface Output {
  readonly node: DmnNode;
  readonly id: string;
  readonly name: string;
  readonly label: string;
  readonly place: string;
  readonly fallback: Logic | undefined;
}

export interface Rule {
  readonly id: string;
  /** From 1. */
  readonly index: number;
  readonly label: string;
  /** Only the cells that can fail to match. */
  readonly conditions: readonly { readonly column: number; readonly test: Test }[];
  readonly outputs: readonly Logic[];
}

export function readInputs(table: DmnNode, { reader, types }: Compiler): Input[] {
  return children(table, 'input').map((node, column) => {
    const expression = child(node, 'inputExpression');
    const label = text(node, 'label') ?? text(expression, 'text') ?? '';
    const place = label ? `input '${label.slice(0, 100)}'` : `input ${column + 1}`;
    const value = reader.requiredExpression(node, expression, `the expression of ${place}`);
    return {
      id: node.id ?? '',
      label,
      place,
      variable: node.$attrs?.['camunda:inputVariable']?.trim() || undefined,
      value: types.checked(expression, place, value),
    };
  });
}

export function readOutputs(table: DmnNode, { reader, types }: Compiler): Output[] {
  const nodes = children(table, 'output');
  if (nodes.length === 0) reader.report('invalid', table, 'a decision table needs at least one output');
  if (nodes.length > 1) reader.names(table, nodes, 'output');
  return nodes.map((node, column) => {
    const name = text(node, 'name') ?? '';
    const label = text(node, 'label') ?? name;
    const place = label ? `output '${name || label}'` : `output ${column + 1}`;
    const what = `the default of ${place}`;
    const fallback = reader.expression(child(node, 'defaultOutputEntry'), what);
    return {
      node,
      id: node.id ?? '',
      name,
      label,
      place,
      fallback: fallback && types.checked(node, what, fallback),
    };
  });
}

export function readRules(
  table: DmnNode,
  inputs: readonly Input[],
  outputs: readonly Output[],
  { reader, types }: Compiler,
): Rule[] {
  // Once for each column, so that an unknown type is one problem and not one for each rule.
  const checks = outputs.map(({ node }) => types.of(node));
  return children(table, 'rule').map((node, position): Rule => {
    const index = position + 1;
    const label = node.id ? `rule ${index} ('${node.id}')` : `rule ${index}`;
    const entries = (kind: string, columns: readonly { place: string }[]): [DmnNode, string][] => {
      const found = children(node, `${kind}Entry`);
      if (found.length !== columns.length) {
        const counts = `${found.length} ${kind} entries, but the table has ${columns.length} ${kind}(s)`;
        reader.report('invalid', node, `rule ${index} has ${counts}`);
      }
      return found.map((entry, column) => [entry, `${columns[column]?.place ?? kind} of ${label}`]);
    };
    const conditions = entries('input', inputs).flatMap(([entry, place], column) => {
      const test = reader.tests(entry, place);
      return test ? [{ column, test }] : [];
    });
    const results = entries('output', outputs).map(([entry, place], column): Logic => {
      const logic = reader.expression(entry, place);
      const check = checks[column];
      return logic && check ? (scope) => check(logic(scope), scope, place) : NOTHING;
    });
    return { id: node.id ?? '', index, label, conditions, outputs: results };
  });
}
