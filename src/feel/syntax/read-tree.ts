// Turns the grammar's concrete tree into nodes.
import type { parser } from '@bpmn-io/lezer-feel';
import { messageOf, type Numeric, parseNumber } from '../../protocol/index.js';
import { type FeelError, syntaxError } from '../error.js';
import { FEEL_LIMITS } from '../limits.js';
import type { Mask } from './mask.js';
import type {
  ArithmeticOperator,
  ComparisonOperator,
  Entry,
  Iteration,
  Node,
  NodeOf,
  TestsNode,
} from './tree.js';
import type { TypeNode } from './type-names.js';

export type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

/** Operands joined by `and` within a group, and groups joined by `or`. Neither level is ever empty. */
type Groups = Node[][];

const ESCAPE = /\\(?:u([\da-fA-F]{4})|U((?:10|0?[\da-fA-F])[\da-fA-F]{4})|([^]))/g;
const ESCAPED = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', '"': '"', "'": "'", '\\': '\\' }));
const SPACED_PROPERTIES = new Set(['time offset', 'start included', 'end included']);

/** An unknown escape keeps its backslash, so that `"\d+"` is the pattern it looks like. */
function unescape(text: string): string {
  return text.replace(ESCAPE, (whole, unit?: string, point?: string, character?: string) =>
    character === undefined
      ? String.fromCodePoint(parseInt(unit ?? point ?? '', 16))
      : (ESCAPED.get(character) ?? whole),
  );
}

function join(kind: 'and' | 'or', operands: Node[]): Node {
  return operands.length === 1 ? (operands[0] as Node) : { kind, operands };
}

function wrapFirst(groups: Groups, wrap: (first: Node) => Node): Groups {
  const group = groups[0] as Node[];
  group[0] = wrap(group[0] as Node);
  return groups;
}

export function spacedNameError(name: string, source: string, position: number): FeelError {
  return syntaxError(
    `Expected an operator, or backticks around the name '${name.slice(0, 80)}',`,
    source,
    position,
  );
}

export class TreeReader {
  private depth = 0;
  private readonly parenthesized = new Set<Node>();

  constructor(
    private readonly source: string,
    private readonly mask: Mask,
  ) {}

  expression(top: SyntaxNode): Node {
    return this.child(top, 0);
  }

  unaryTests(top: SyntaxNode): TestsNode {
    const [first, , negatedTests] = this.children(top);
    if (!first || first.name === 'Wildcard') return { negated: false, tests: [] };
    return { negated: negatedTests !== undefined, tests: this.tests(negatedTests ?? first) };
  }

  private node(syntax: SyntaxNode): Node {
    return join(
      'or',
      this.groups(syntax).map((group) => join('and', group)),
    );
  }

  private groups(syntax: SyntaxNode): Groups {
    if (++this.depth > FEEL_LIMITS.nestingDepthMax) throw this.tooDeep(syntax);
    const groups = this.regroup(syntax);
    this.depth--;
    return groups;
  }

  /** The grammar reads `x in [1..5] and y` as `x in ([1..5] and y)`, so `and` and `or` are grouped afresh. */
  private regroup(syntax: SyntaxNode): Groups {
    switch (syntax.name) {
      case 'Disjunction':
        return [...this.groups(this.part(syntax, 0)), ...this.groups(this.part(syntax, 2))];
      case 'Conjunction': {
        const left = this.groups(this.part(syntax, 0));
        const [first = [], ...rest] = this.groups(this.part(syntax, 2));
        return [...left.slice(0, -1), [...(left.at(-1) ?? []), ...first], ...rest];
      }
      case 'Comparison': {
        const test = this.part(syntax, 2);
        if (test.name !== 'PositiveUnaryTest') return [[this.comparison(syntax)]];
        const subject = this.child(syntax, 0);
        return wrapFirst(this.groups(this.part(test, 0)), (first) => this.membership(subject, first));
      }
      case 'SimplePositiveUnaryTest': {
        const head = this.part(syntax, 0);
        if (head.name === 'Interval') return [[this.interval(head)]];
        const operator = this.text(head) as ComparisonOperator;
        return wrapFirst(this.groups(this.part(syntax, 1)), (endpoint) => ({
          kind: 'test',
          operator,
          endpoint,
        }));
      }
      default:
        return [[this.operand(syntax)]];
    }
  }

  /** Likewise, `x in list = false` compares the outcome of `in`, not the list. */
  private membership(subject: Node, test: Node): Node {
    if (
      test.kind === 'comparison' &&
      !this.parenthesized.has(test) &&
      !(test.left.kind === 'name' && test.left.name === '?')
    ) {
      return { ...test, left: this.membership(subject, test.left) };
    }
    return { kind: 'in', subject, tests: [test] };
  }

  private operand(syntax: SyntaxNode): Node {
    switch (syntax.name) {
      case 'null':
        return { kind: 'literal', value: null };
      case 'BooleanLiteral':
        return { kind: 'literal', value: this.text(syntax) === 'true' };
      case 'NumericLiteral':
        return { kind: 'literal', value: this.number(syntax) };
      case 'StringLiteral':
        return { kind: 'literal', value: this.string(syntax) };
      case 'DateTimeLiteral':
        return { kind: 'temporal', text: this.text(syntax).slice(2, -1) };
      case 'VariableName':
        return {
          kind: 'name',
          name: this.name(syntax),
          spacedAt: this.isSpaced(syntax) ? syntax.from : null,
        };
      case 'ParenthesizedExpression': {
        const inner = this.child(syntax, 1);
        this.parenthesized.add(inner);
        return inner;
      }
      case 'PathExpression':
        return this.path(syntax);
      case 'FilterExpression':
        return { kind: 'filter', target: this.child(syntax, 0), condition: this.child(syntax, 2) };
      case 'FunctionInvocation':
        return this.call(syntax);
      case 'ArithmeticExpression':
        return this.arithmetic(syntax);
      case 'InstanceOfExpression':
        return { kind: 'instance', subject: this.child(syntax, 0), type: this.type(this.part(syntax, 3)) };
      case 'IfExpression':
        return {
          kind: 'if',
          condition: this.child(syntax, 1),
          consequent: this.child(syntax, 3),
          alternative: this.child(syntax, 5),
        };
      case 'ForExpression':
        return { kind: 'for', iterations: this.iterations(syntax), body: this.child(syntax, 3) };
      case 'QuantifiedExpression': {
        const every = this.part(syntax, 0).name === 'every';
        return {
          kind: 'quantified',
          every,
          iterations: this.iterations(syntax),
          body: this.child(syntax, 3),
        };
      }
      case 'List':
        return {
          kind: 'list',
          items: this.children(syntax)
            .slice(1, -1)
            .map((item) => this.node(item)),
        };
      case 'Context':
        // The mask writes an empty list as an empty context.
        if (this.source[syntax.from] === '[') return { kind: 'list', items: [] };
        return {
          kind: 'context',
          entries: this.children(syntax)
            .slice(1, -1)
            .map((entry) => this.entry(entry)),
        };
      case 'FunctionDefinition':
        return this.definition(syntax);
      default:
        throw this.tooDeep(syntax);
    }
  }

  private comparison(syntax: SyntaxNode): Node {
    const subject = this.child(syntax, 0);
    const operator = this.text(this.part(syntax, 1));
    if (operator === 'in') return { kind: 'in', subject, tests: this.tests(this.part(syntax, 3)) };
    const right = this.child(syntax, 2);
    if (operator === 'between') return { kind: 'between', subject, low: right, high: this.child(syntax, 4) };
    return { kind: 'comparison', operator: operator as ComparisonOperator, left: subject, right };
  }

  private arithmetic(syntax: SyntaxNode): Node {
    const head = this.part(syntax, 0);
    if (head.name === 'ArithOp') {
      const operand = this.child(syntax, 1);
      return this.text(head) === '-' ? { kind: 'negation', operand } : operand;
    }
    const operator = this.text(this.part(syntax, 1)).replace('^', '**') as ArithmeticOperator;
    return { kind: 'arithmetic', operator, left: this.node(head), right: this.child(syntax, 2) };
  }

  private interval(syntax: SyntaxNode): Node {
    return {
      kind: 'interval',
      start: this.child(syntax, 1),
      end: this.child(syntax, 3),
      startIncluded: this.part(syntax, 0).name === '[',
      endIncluded: this.part(syntax, 4).name === ']',
    };
  }

  private path(syntax: SyntaxNode): Node {
    const property = this.part(syntax, 2);
    const name = this.name(property);
    if (this.isSpaced(property) && !SPACED_PROPERTIES.has(name))
      throw spacedNameError(name, this.source, property.from);
    return { kind: 'path', target: this.child(syntax, 0), name };
  }

  private call(syntax: SyntaxNode): NodeOf<'call'> {
    const callee = this.child(syntax, 0);
    const list = this.part(syntax, 2);
    const args = this.children(list);
    if (list.name !== 'NamedParameters') {
      return { kind: 'call', callee, args: args.map((arg) => this.node(arg)), argumentNames: null };
    }
    const argumentNames = args.map((arg) => this.name(this.part(arg, 0)));
    return { kind: 'call', callee, args: args.map((arg) => this.child(arg, 1)), argumentNames };
  }

  private definition(syntax: SyntaxNode): NodeOf<'function'> {
    const parameters = this.children(this.part(syntax, 2)).map((parameter) => {
      const type = this.children(parameter)[1];
      return { name: this.name(this.part(parameter, 0)), type: type ? this.type(type) : null };
    });
    return { kind: 'function', parameters, body: this.child(this.part(syntax, 4), 0) };
  }

  private iterations(syntax: SyntaxNode): Iteration[] {
    const iterations = this.children(this.part(syntax, 1));
    if (iterations.length > FEEL_LIMITS.bracketDepthMax) throw this.tooDeep(syntax);
    return iterations.map((iteration) => {
      const domain = this.part(iteration, 2);
      const end = this.children(domain)[2];
      return {
        name: this.name(this.part(iteration, 0)),
        source: this.child(domain, 0),
        end: end ? this.node(end) : null,
      };
    });
  }

  private entry(syntax: SyntaxNode): Entry {
    const key = this.part(this.part(syntax, 0), 0);
    return {
      key: key.name === 'StringLiteral' ? this.string(key) : this.name(key),
      value: this.child(syntax, 1),
    };
  }

  private tests(syntax: SyntaxNode): Node[] {
    return this.children(syntax).map((test) => this.child(test, 0));
  }

  private type(syntax: SyntaxNode): TypeNode {
    const type = this.mask.types.get(syntax.to);
    if (!type) throw syntaxError('Expected a type', this.source, syntax.from);
    return type;
  }

  private number(syntax: SyntaxNode): Numeric {
    try {
      return parseNumber(this.mask.text.slice(syntax.from, syntax.to).replaceAll(' ', ''));
    } catch (error) {
      throw syntaxError(`Number out of range (${messageOf(error)})`, this.source, syntax.from);
    }
  }

  private string(syntax: SyntaxNode): string {
    return unescape(this.text(syntax).slice(1, -1));
  }

  private name(syntax: SyntaxNode): string {
    const text = this.text(syntax);
    return /^`[^`]+`$/.test(text) ? text.slice(1, -1) : text.replace(/\s+/g, ' ');
  }

  private isSpaced(syntax: SyntaxNode): boolean {
    return this.children(syntax).length > 1;
  }

  private text(syntax: SyntaxNode): string {
    return this.source.slice(syntax.from, syntax.to);
  }

  private child(syntax: SyntaxNode, index: number): Node {
    return this.node(this.part(syntax, index));
  }

  private part(syntax: SyntaxNode, index: number): SyntaxNode {
    const part = this.children(syntax)[index];
    if (!part) throw this.tooDeep(syntax);
    return part;
  }

  private children(syntax: SyntaxNode): SyntaxNode[] {
    const children: SyntaxNode[] = [];
    for (let child = syntax.firstChild; child; child = child.nextSibling) {
      if (child.type.isError) throw this.tooDeep(child);
      children.push(child);
    }
    return children;
  }

  /** A strict parse yields a malformed tree in one case only: Lezer cut it short for its depth. */
  private tooDeep(syntax: SyntaxNode): FeelError {
    return syntaxError(
      `The expression is nested more than ${FEEL_LIMITS.nestingDepthMax} deep`,
      this.source,
      syntax.from,
    );
  }
}
