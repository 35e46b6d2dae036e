// Evaluates a decision after everything that it requires, each element once.
import { type Context, FeelError, type FeelValue, pooled } from '../feel/index.js';
import { type DecisionEvaluation, type EvaluatedDecision, LIMITS } from '../protocol/index.js';
import { DecisionFailure, type Logic, Run, Scope, stored } from './scope.js';

/** A decision, a knowledge model or input data. */
export interface GraphElement {
  readonly id: string;
  readonly name: string;
  /** Only a decision has one, and only a decision is recorded. */
  readonly decisionType: EvaluatedDecision['decisionType'] | undefined;
  readonly requires: GraphElement[];
  /** The names under which its logic sees other elements. */
  readonly visible: Map<string, GraphElement>;
  readonly logic: Logic;
}

function causeOf(error: unknown): string {
  if (error instanceof DecisionFailure)
    return error.within ? `in ${error.within}, ${error.message}` : error.message;
  if (error instanceof FeelError) return error.message;
  // Calls and boxes that are each within their limit can together exhaust the stack.
  if (error instanceof RangeError && error.message.includes('call stack')) return 'it is nested too deeply';
  throw error;
}

class Evaluation {
  readonly run = new Run();
  readonly decisions: EvaluatedDecision[] = [];
  private readonly results = new Map<GraphElement, FeelValue>();

  constructor(private readonly context: Context) {}

  decide(decision: GraphElement, decisionType: EvaluatedDecision['decisionType']): void {
    for (const required of decision.requires) {
      if (required.decisionType && !this.results.has(required)) this.decide(required, required.decisionType);
    }
    const record: EvaluatedDecision = {
      decisionId: decision.id,
      decisionName: decision.name,
      decisionType,
      output: null,
      inputs: [],
      matchedRules: [],
    };
    this.decisions.push(record);
    this.run.record = record;
    record.output = stored(this.evaluate(decision), 'storing the result');
  }

  /** Input data and knowledge models are evaluated here, so that a failure falls to the decision that needs them. */
  private evaluate(element: GraphElement): FeelValue {
    const { requires, visible, logic } = element;
    for (const required of requires) if (!this.results.has(required)) this.evaluate(required);
    const get = (name: string): FeelValue | undefined => {
      const source = visible.get(name);
      return source && this.results.get(source);
    };
    const result = logic(new Scope(this.run, this.context, visible.size > 0 ? { get } : undefined));
    this.results.set(element, result);
    return result;
  }
}

export function evaluateDecision(decision: GraphElement, context: Context): DecisionEvaluation {
  const evaluation = new Evaluation(context);
  const { decisions, run } = evaluation;
  try {
    pooled(() => evaluation.decide(decision, decision.decisionType ?? 'UNKNOWN'));
    return { output: run.record?.output ?? null, decisions };
  } catch (error) {
    const decisionId = run.record?.decisionId ?? decision.id;
    const role = decisionId === decision.id ? '' : `, which '${decision.id}' requires,`;
    const message = `Decision '${decisionId}'${role} cannot be evaluated: ${causeOf(error)}`;
    return {
      output: null,
      decisions,
      failure: { decisionId, message: message.slice(0, LIMITS.errorMessageLengthMax) },
    };
  }
}
