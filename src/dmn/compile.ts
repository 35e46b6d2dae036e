// From a DMN file to decisions that are ready to evaluate.
import type { Context } from '../feel/index.js';
import { ModelError } from '../model/index.js';
import { type DecisionEvaluation, LIMITS } from '../protocol/index.js';
import { compileElements } from './elements.js';
import { evaluateDecision, type GraphElement } from './evaluation.js';
import { Reader } from './reader.js';
import { child, children, type DmnNode, parseDmn, text } from './xml.js';

export interface Decision {
  readonly id: string;
  /** The id, if it has no name. */
  readonly name: string;
  /** From `zeebe:versionTag`. */
  readonly versionTag: string | undefined;
  /** A mistake in the model or its data is returned as `failure`, never thrown. */
  evaluate(context: Context): DecisionEvaluation;
}

export interface DecisionGraph {
  readonly id: string;
  readonly name: string;
  /** In the order of the file. */
  readonly decisions: readonly Decision[];
}

function checkKey(node: DmnNode, what: string, key: string | undefined, reader: Reader): void {
  if (!key) reader.report('invalid', node, `${what} is missing`);
  else if (key.length > LIMITS.nameLengthMax) {
    reader.report('invalid', node, `${what} is longer than ${LIMITS.nameLengthMax} characters`);
  }
}

function decisionOf(node: DmnNode, element: GraphElement, reader: Reader): Decision {
  const { id, name } = element;
  const extensions = children(child(node, 'extensionElements'), 'values');
  const tag = extensions.find(({ $type }) => $type === 'zeebe:versionTag');
  const versionTag = text(tag, 'value');
  checkKey(node, name ? `the id of the decision '${name}'` : 'the id of a decision', id, reader);
  if (versionTag !== undefined) checkKey(node, 'the version tag', versionTag, reader);
  return { id, name, versionTag, evaluate: (context) => evaluateDecision(element, context) };
}

/** Throws a `ModelError` that lists every problem. */
export async function compileDmn(file: string, source: string): Promise<DecisionGraph> {
  const { root, problems } = await parseDmn(file, source);
  const reader = new Reader(problems);
  // DMN asks for a name and lets the id be left out.
  const id = root.id || text(root, 'name');
  checkKey(root, 'the id of <definitions>', id, reader);
  reader.isFeel(root);
  for (const node of children(root, 'import')) {
    const what = text(node, 'name') ?? text(node, 'namespace') ?? '';
    reader.report('unsupported', node, `<import> is not supported: copy what '${what}' holds into this file`);
  }
  for (const { $type } of children(root, 'foreign')) {
    if (!$type.endsWith(':DMNDI')) reader.report('unsupported', root, `<${$type}> is not a DMN element`);
  }
  const decisions = [...compileElements(root, reader)].flatMap(([node, element]) =>
    element.decisionType ? [decisionOf(node, element, reader)] : [],
  );
  if (decisions.length === 0) reader.report('invalid', root, 'the file has no decision');
  if (id === undefined || problems.length > 0) throw new ModelError(file, problems);
  return { id, name: text(root, 'name') ?? id, decisions };
}
