// The state of one file's compilation: its problems, and the FEEL compiled so far.
import { compileExpression, compileUnaryTests, type Expression, FeelError } from '../feel/index.js';
import type { FeelValue, UnaryTests } from '../feel/index.js';
import { excerpt, type Problem } from '../model/index.js';
import { located, type Logic, type Scope } from './scope.js';
import { type DmnNode, nearestId, text } from './xml.js';

export type Test = (input: FeelValue, scope: Scope) => boolean;

const FEEL = /^(feel|https?:\/\/www\.omg\.org\/spec\/(FEEL\/\d+|DMN\/\d+\/FEEL)\/?)$/i;

/** The logic of an empty cell, and of whatever is refused: a file with a problem never runs. */
export const NOTHING: Logic = () => null;

export class Reader {
  // The cells of a table repeat, and parsing them is most of a deployment's cost.
  private readonly expressions = new Map<string, Expression>();
  private readonly unaryTests = new Map<string, UnaryTests>();

  constructor(readonly problems: Problem[]) {}

  report(code: Problem['code'], node: DmnNode, message: string): void {
    this.problems.push({ code, elementId: nearestId(node), message });
  }

  isFeel(node: DmnNode): boolean {
    const language = text(node, 'expressionLanguage');
    if (language === undefined || FEEL.test(language)) return true;
    this.report(
      'unsupported',
      node,
      `the expression language '${excerpt(language)}' is not supported: use FEEL`,
    );
    return false;
  }

  /** The names of columns, parameters and the like, each of which must have one of its own. */
  names(owner: DmnNode, nodes: readonly (DmnNode | undefined)[], what: string): string[] {
    const seen = new Set<string>();
    return nodes.map((node, index) => {
      const name = text(node, 'name');
      if (name === undefined) this.report('invalid', node ?? owner, `${what} ${index + 1} has no name`);
      else if (seen.has(name))
        this.report('invalid', node ?? owner, `more than one ${what} is named '${name}'`);
      else seen.add(name);
      return name ?? '';
    });
  }

  /** Undefined if there is no text. `place` says where it is, for messages. */
  expression(node: DmnNode | undefined, place: string): Logic | undefined {
    if (node?.importedValues) {
      this.report('unsupported', node, `${place} has importedValues, which are not supported`);
      return NOTHING;
    }
    const source = text(node, 'text');
    if (!node || source === undefined) return undefined;
    const expression = this.compile(node, source, place, this.expressions, compileExpression);
    if (!expression) return NOTHING;
    return (scope) => {
      scope.run.spend(1);
      try {
        return expression.evaluate(scope);
      } catch (error) {
        throw located(error, `${place} ('${excerpt(source)}')`);
      }
    };
  }

  requiredExpression(owner: DmnNode, node: DmnNode | undefined, place: string): Logic {
    const logic = this.expression(node, place);
    if (!logic) this.report('invalid', node ?? owner, `${place} is empty`);
    return logic ?? NOTHING;
  }

  /** Undefined if everything passes. */
  tests(node: DmnNode | undefined, place: string): Test | undefined {
    const source = text(node, 'text');
    if (!node || source === undefined || source === '-') return undefined;
    const tests = this.compile(node, source, place, this.unaryTests, compileUnaryTests);
    if (!tests) return undefined;
    return (input, scope) => {
      scope.run.spend(1);
      try {
        return tests.test(input, scope) === true;
      } catch (error) {
        throw located(error, `${place} ('${excerpt(source)}')`);
      }
    };
  }

  private compile<T>(
    node: DmnNode,
    source: string,
    place: string,
    cache: Map<string, T>,
    compile: (source: string) => T,
  ): T | undefined {
    if (!this.isFeel(node)) return undefined;
    try {
      const compiled = cache.get(source) ?? compile(source);
      cache.set(source, compiled);
      return compiled;
    } catch (error) {
      if (!(error instanceof FeelError)) throw error;
      this.report('expression', node, `${place} ('${excerpt(source)}') is not valid FEEL: ${error.message}`);
      return undefined;
    }
  }
}
