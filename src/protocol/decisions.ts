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
