// What evaluating a DMN decision gives. An instance's history keeps it.
import type { Value } from './values.js';

export interface MatchedRule {
  ruleId: string;
  /** From 1. */
  ruleIndex: number;
  outputs: { outputId: string; outputName: string; value: Value }[];
}

export interface EvaluatedDecision {
  decisionId: string;
  decisionName: string;
  decisionType:
    'DECISION_TABLE' | 'LITERAL_EXPRESSION' | 'CONTEXT' | 'INVOCATION' | 'LIST' | 'RELATION' | 'UNKNOWN';
  output: Value;
  inputs: { inputId: string; inputName: string; value: Value }[];
  matchedRules: MatchedRule[];
}

export interface DecisionEvaluation {
  /** Null if it failed. */
  output: Value;
  /** The required decisions first, and the one that was asked for, or that failed, last. */
  decisions: EvaluatedDecision[];
  failure?: { decisionId: string; message: string };
}

// The same, as the API writes it. Values are JSON text.

export interface DecisionDetails {
  evaluatedInputs: { inputId: string; inputName: string; inputValue: string }[];
  matchedRules: {
    ruleId: string;
    ruleIndex: number;
    evaluatedOutputs: {
      outputId: string;
      outputName: string;
      outputValue: string;
      ruleId: string;
      ruleIndex: number;
    }[];
  }[];
}

export interface OfDecision {
  decisionDefinitionId: string;
  decisionDefinitionKey: string;
  decisionDefinitionName: string;
  decisionDefinitionVersion: number;
  tenantId: string;
}

export interface DecisionStep extends OfDecision, DecisionDetails {
  decisionEvaluationInstanceKey: string;
  decisionDefinitionType: string;
  output: string;
}

export interface DecisionResult extends OfDecision {
  decisionEvaluationKey: string;
  /** An older name of `decisionEvaluationKey`. */
  decisionInstanceKey: string;
  decisionRequirementsId: string;
  decisionRequirementsKey: string;
  output: string;
  failedDecisionDefinitionId: string | null;
  failureMessage: string | null;
  evaluatedDecisions: DecisionStep[];
}

/** One decision of an evaluation by a business rule task. */
export interface DecisionInstance extends OfDecision, DecisionDetails {
  decisionEvaluationInstanceKey: string;
  decisionEvaluationKey: string;
  decisionDefinitionType: string;
  rootDecisionDefinitionKey: string;
  state: 'EVALUATED' | 'FAILED';
  result: string;
  evaluationDate: string;
  evaluationFailure: string | null;
  elementInstanceKey: string;
  processDefinitionKey: string;
  processInstanceKey: string;
  rootProcessInstanceKey: string | null;
}
