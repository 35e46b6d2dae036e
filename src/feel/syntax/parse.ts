import { parser, trackVariables } from '@bpmn-io/lezer-feel';
import { FeelError, syntaxError } from '../error.js';
import { FEEL_LIMITS } from '../limits.js';
import { mask } from './mask.js';
import { type SyntaxNode, TreeReader } from './read-tree.js';
import type { Node, TestsNode } from './tree.js';

// The mask has settled every name, so the tracker need follow no scopes. Following them takes quadratic
// time: six seconds for a list of 16,000 numbers.
const contextTracker = Object.assign(trackVariables({}), { reduce: (start: unknown) => start });
const options = { dialect: 'camunda', strict: true, contextTracker };
const expressionParser = parser.configure({ ...options, top: 'Expression' });
const testsParser = parser.configure({ ...options, top: 'UnaryTests' });

function runParser(grammar: typeof parser, source: string, masked: string): SyntaxNode {
  const parse = grammar.startParse(masked);
  try {
    for (;;) {
      const tree = parse.advance();
      if (tree) return tree.topNode;
      // Lezer gives up on a chain of 300 operators, to protect editors. Our own limit applies instead.
      Object.assign(parse, { bigReductionCount: 0 });
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const stoppedAt = Number(/\d+$/.exec(error.message)?.[0] ?? 0);
    const token = /\w+|\S/.exec(masked.slice(stoppedAt));
    if (!token) throw syntaxError('Unexpected end of the expression', source, source.length);
    const position = stoppedAt + token.index;
    const text = source.slice(position, position + Math.min(token[0].length, 40));
    throw syntaxError(`Unexpected '${text}'`, source, position);
  }
}

function prepare(grammar: typeof parser, source: string): [TreeReader, SyntaxNode] {
  if (source.length > FEEL_LIMITS.sourceLengthMax) {
    throw new FeelError(
      `The expression is longer than ${FEEL_LIMITS.sourceLengthMax} characters`,
      FEEL_LIMITS.sourceLengthMax,
    );
  }
  const masked = mask(source);
  return [new TreeReader(source, masked), runParser(grammar, source, masked.text)];
}

export function parseExpression(source: string): Node {
  const [reader, top] = prepare(expressionParser, source);
  return reader.expression(top);
}

export function parseUnaryTests(source: string): TestsNode {
  // An empty cell of a decision table means the same as a dash.
  if (source.trim() === '') return { negated: false, tests: [] };
  const [reader, top] = prepare(testsParser, source);
  return reader.unaryTests(top);
}
