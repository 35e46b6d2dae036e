// Boxed contexts, lists and relations.
import type { FeelValue } from '../feel/index.js';
import { setProperty } from '../protocol/index.js';
import type { Compiler } from './boxes.js';
import type { Entries } from './feel-values.js';
import type { Logic } from './scope.js';
import { child, children, type DmnNode } from './xml.js';

export function compileContext(node: DmnNode, compiler: Compiler): Logic {
  const all = children(node, 'contextEntry');
  // A last entry without a variable is the result, and the others are only its working.
  const last = all.at(-1);
  const hasResult = last !== undefined && !last.variable;
  const named = hasResult ? all.slice(0, -1) : all;
  const variables = named.map((entry) => child(entry, 'variable'));
  const entries = compiler.reader.names(node, variables, 'context entry').map((name, index) => {
    const place = `the context entry '${name}'`;
    const value = compiler.only(named[index] as DmnNode, 'value', place);
    return { name, value: compiler.types.checked(variables[index], place, value) };
  });
  const result = hasResult ? compiler.only(last, 'value', 'the result of the context') : undefined;
  return (outer) => {
    const values: Entries = {};
    const scope = outer.with({ get: (name) => (Object.hasOwn(values, name) ? values[name] : undefined) });
    scope.run.spend(entries.length);
    for (const { name, value } of entries) setProperty(values, name, value(scope));
    return result ? result(scope) : values;
  };
}

export function compileList(node: DmnNode, compiler: Compiler): Logic {
  const items = children(node, 'elements').map((item, index) => compiler.box(item, `list item ${index + 1}`));
  return (scope) => {
    scope.run.spend(items.length);
    return items.map((item) => item(scope));
  };
}

export function compileRelation(node: DmnNode, compiler: Compiler): Logic {
  const columns = children(node, 'column');
  const names = compiler.reader.names(node, columns, 'column');
  const checks = columns.map((column) => compiler.types.of(column));
  const rows = children(node, 'row').map((row, index) => {
    const cells = children(row, 'elements');
    if (cells.length !== names.length) {
      const counts = `${cells.length} cell(s), but the relation has ${names.length} column(s)`;
      compiler.reader.report('invalid', row, `row ${index + 1} has ${counts}`);
    }
    return cells.map((cell, column) => {
      const name = names[column] ?? '';
      const place = `column '${name}' of row ${index + 1}`;
      return { name, place, check: checks[column], value: compiler.box(cell, place) };
    });
  });
  return (scope) =>
    rows.map((cells): FeelValue => {
      const entries: Entries = {};
      scope.run.spend(cells.length + 1);
      for (const { name, place, check, value } of cells) {
        setProperty(entries, name, check?.(value(scope), scope, place) ?? null);
      }
      return entries;
    });
}
