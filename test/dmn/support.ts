// Builds DMN files from their parts, and evaluates them.
import { compileDmn } from '../../src/dmn/index.js';
import { ModelError } from '../../src/model/index.js';
import type { DecisionEvaluation, Variables } from '../../src/protocol/index.js';

export const DMN_1_5 = 'https://www.omg.org/spec/DMN/20230324/MODEL/';

export const file = (body: string, namespace = DMN_1_5): string =>
  `<definitions xmlns="${namespace}" xmlns:c="http://camunda.org/schema/1.0/dmn" id="graph" name="Graph" namespace="urn:test">${body}</definitions>`;

export const feel = (tag: string, source: string, attributes = ''): string =>
  `<${tag} ${attributes}><text>${source.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text></${tag}>`;

export const literal = (source: string): string => feel('literalExpression', source);
export const decision = (id: string, ...parts: string[]): string =>
  `<decision id="${id}" name="The ${id}">${parts.join('')}</decision>`;
export const requires = (id: string, tag = 'requiredDecision'): string =>
  `<informationRequirement><${tag} href="#${id}"/></informationRequirement>`;
export const knows = (id: string): string =>
  `<knowledgeRequirement><requiredKnowledge href="#${id}"/></knowledgeRequirement>`;

export function knowledge(id: string, name: string, parameters: string[], body: string, more = ''): string {
  const formals = parameters.map((parameter) => `<formalParameter name="${parameter}"/>`).join('');
  return `<businessKnowledgeModel id="${id}" name="${name}"><encapsulatedLogic>${formals}${body}</encapsulatedLogic>${more}</businessKnowledgeModel>`;
}

export function invoke(name: string, bindings: Record<string, string>): string {
  const parts = Object.entries(bindings).map(
    ([parameter, source]) => `<binding><parameter name="${parameter}"/>${literal(source)}</binding>`,
  );
  return `<invocation>${literal(name)}${parts.join('')}</invocation>`;
}

interface Column {
  name: string;
  type?: string;
  variable?: string;
  values?: string;
  fallback?: string;
}

const attribute = (name: string, value?: string): string => (value ? ` ${name}="${value}"` : '');
const columnOf = (column: string | Column): Column =>
  typeof column === 'string' ? { name: column } : column;

/** A rule is its input entries and then its output entries. `policy` may be `COLLECT:SUM`. */
export function table(
  policy: string,
  inputs: (string | Column)[],
  outputs: (string | Column)[],
  rules: string[][],
): string {
  const [hitPolicy, aggregation] = policy.split(':');
  const parts = [
    ...inputs.map(columnOf).map(({ name, type, variable }, at) => {
      const expression = feel('inputExpression', name, attribute('typeRef', type));
      return `<input id="in${at + 1}"${attribute('c:inputVariable', variable)}>${expression}</input>`;
    }),
    ...outputs.map(columnOf).map(({ name, type, values, fallback }, at) => {
      const body =
        (values ? feel('outputValues', values) : '') + (fallback ? feel('defaultOutputEntry', fallback) : '');
      return `<output id="out${at + 1}"${attribute('name', name)}${attribute('typeRef', type)}>${body}</output>`;
    }),
    ...rules.map((cells, at) => {
      const entries = cells.map((cell, column) =>
        feel(column < inputs.length ? 'inputEntry' : 'outputEntry', cell),
      );
      return `<rule id="r${at + 1}">${entries.join('')}</rule>`;
    }),
  ];
  return `<decisionTable id="table"${attribute('hitPolicy', hitPolicy)}${attribute('aggregation', aggregation)}>${parts.join('')}</decisionTable>`;
}

export type Evaluate = (variables?: Variables) => DecisionEvaluation;

/** Evaluates the last decision of the file. */
export async function graph(...elements: string[]): Promise<Evaluate> {
  const { decisions } = await compileDmn('test.dmn', file(elements.join('')));
  return (variables = {}) =>
    decisions.at(-1)!.evaluate({
      lookup: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
      now: Date.UTC(2031, 4, 6),
      random: Math.random,
    });
}

export const single = (...parts: string[]): Promise<Evaluate> => graph(decision('d', ...parts));

export const matched = ({ decisions }: DecisionEvaluation): number[] =>
  decisions.at(-1)!.matchedRules.map(({ ruleIndex }) => ruleIndex);

/** The lines of the error. */
export async function refusal(source: string): Promise<string[]> {
  const error = await compileDmn('test.dmn', source).catch((thrown: unknown) => thrown);
  if (error instanceof ModelError) return error.message.split('\n');
  throw new Error('The file was not refused', { cause: error });
}
