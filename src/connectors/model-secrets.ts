// Tells the references to secrets that a task's input mappings wrote from those that an instance's data holds.
// The engine has already mixed the two, so the mappings are evaluated again with their references marked.
import { compileExpression, type Expression, toValue } from '../feel/index.js';
import type { Element, Mapping } from '../model/index.js';
import { markReferences, settleMarks } from '../outbound/index.js';
import { isVariables, type Value, type Variables } from '../protocol/index.js';
import { ConnectorFailure } from './connector.js';
import { contextOver, memberOf } from './values.js';

interface Marked {
  readonly target: Mapping['target'];
  readonly source: string | Expression;
}

const markedByElement = new WeakMap<Element, Marked[]>();

/** Those that write a reference, or read the result of one that does. */
function markMappings(mappings: readonly Mapping[]): Marked[] {
  const found: Marked[] = [];
  for (const { source, target } of mappings) {
    const text = source.expression ? source.expression.source : (source.value ?? '');
    const marked = markReferences(text);
    if (marked !== text)
      found.push({ target, source: source.expression ? compileExpression(marked) : marked });
    else if (source.expression?.names.some((name) => found.some((earlier) => earlier.target[0] === name)))
      found.push({ target, source: source.expression });
  }
  return found;
}

function settle(actual: Value, model: Value | undefined, where: string): Value {
  if (typeof actual === 'string') {
    const settled = typeof model === 'string' ? settleMarks(actual, model) : actual;
    if (settled !== undefined) return settled;
    throw new ConnectorFailure(
      'INVALID_INPUT',
      `The input '${where}' refers to other secrets than its mapping does, so the instance's data may have added one`,
      { isFinal: true },
    );
  }
  if (Array.isArray(actual) && Array.isArray(model))
    return actual.map((item, index) => settle(item, model[index], where));
  if (!isVariables(actual) || !isVariables(model)) return actual;
  return Object.fromEntries(
    Object.entries(actual).map(([name, item]) => [name, settle(item, memberOf(model, name), where)]),
  );
}

function changeAt(value: Value, [name, ...rest]: readonly string[], change: (value: Value) => Value): Value {
  if (name === undefined) return change(value);
  const member = memberOf(value, name);
  return member === undefined ? value : { ...(value as Variables), [name]: changeAt(member, rest, change) };
}

/** The job's variables, with the references that the element's own input mappings wrote marked. */
export function markModelSecrets(element: Element, variables: Variables, now: number): Variables {
  let mappings = markedByElement.get(element);
  if (!mappings) markedByElement.set(element, (mappings = markMappings(element.inputs ?? [])));
  let marked = variables;
  for (const { source, target } of mappings) {
    const model = typeof source === 'string' ? source : toValue(source.evaluate(contextOver([marked], now)));
    marked = changeAt(marked, target, (actual) => settle(actual, model, target.join('.'))) as Variables;
  }
  return marked;
}
