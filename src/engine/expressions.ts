// Evaluates a model's expressions where a token stands. A failure names the element, the expression and the cause.
import {
  type Context,
  type Expression,
  FeelError,
  type FeelValue,
  toValue,
  typeNameOf,
} from '../feel/index.js';
import { excerpt, type Setting } from '../model/index.js';
import type { IncidentType, Value } from '../protocol/index.js';
import { Fault } from './fault.js';
import type { Run } from './run.js';
import type { Token } from './state.js';
import { lookup } from './variables.js';

export class TokenContext implements Context {
  readonly now: number;

  constructor(
    private readonly run: Run,
    readonly token: Token,
    /** The kind of incident that a failure here becomes. */
    private readonly errorType: IncidentType = 'EXTRACT_VALUE_ERROR',
  ) {
    this.now = run.now;
  }

  lookup(name: string): Value | undefined {
    return lookup(this.token, name);
  }

  random(): number {
    return this.run.host.random();
  }

  /** `what` names the expression's role, as in "the job type". */
  value(expression: Expression, what: string): Value {
    try {
      return toValue(expression.evaluate(this));
    } catch (error) {
      throw error instanceof FeelError ? this.fault(expression, what, `failed: ${error.message}`) : error;
    }
  }

  condition(expression: Expression, what: string): boolean {
    const value = this.value(expression, what);
    if (typeof value === 'boolean') return value;
    throw this.mismatch(expression, what, value, 'true or false');
  }

  /** `convert` gives undefined for a value that is not what is `expected`. */
  setting<T>(
    setting: Setting<T>,
    what: string,
    expected: string,
    convert: (value: Value) => T | undefined,
  ): T {
    if (!setting.expression) return setting.value;
    const value = this.value(setting.expression, what);
    const converted = convert(value);
    if (converted === undefined) throw this.mismatch(setting.expression, what, value, expected);
    return converted;
  }

  mismatch(expression: Expression, what: string, value: FeelValue, expected: string): Fault {
    const causes = value === null ? expression.explain(this) : [];
    const found = value === null ? 'null' : `a value of type ${typeNameOf(value)}`;
    const because = causes.length > 0 ? `, because ${causes.join('; ')}` : '';
    return this.fault(expression, what, `must give ${expected}, but gave ${found}${because}`);
  }

  private fault(expression: Expression, what: string, outcome: string): Fault {
    return new Fault(
      this.errorType,
      `At '${this.token.element.id}', ${what} '${excerpt(expression.source)}' ${outcome}`,
    );
  }
}
