// Evaluates a decision table, and records its inputs and matched rules.
import type { FeelValue } from '../feel/index.js';
import { type EvaluatedDecision, type MatchedRule, setProperty } from '../protocol/index.js';
import type { Compiler } from './boxes.js';
import type { Entries } from './feel-values.js';
import { type Hit, readHitPolicy } from './hit-policies.js';
import { DMN_LIMITS } from './limits.js';
import { compileRanking } from './ranking.js';
import { indexRules } from './rule-index.js';
import { located, type Logic, type Scope, stored } from './scope.js';
import { type Output, readInputs, readOutputs, readRules, type Rule } from './table-reader.js';
import { children, type DmnNode, text } from './xml.js';

function matches({ conditions }: Rule, inputs: readonly FeelValue[], scope: Scope): boolean {
  for (const { column, test } of conditions) if (!test(inputs[column] ?? null, scope)) return false;
  return true;
}

function resultOf(outputs: readonly Output[], values: readonly FeelValue[]): FeelValue {
  if (outputs.length === 1) return values[0] ?? null;
  const entries: Entries = {};
  outputs.forEach(({ name }, column) => setProperty(entries, name, values[column] ?? null));
  return entries;
}

function matchedRule({ rule, values }: Hit, outputs: readonly Output[]): MatchedRule {
  return {
    ruleId: rule.id,
    ruleIndex: rule.index,
    outputs: outputs.map(({ id, label }, column) => ({
      outputId: id,
      outputName: label,
      value: stored(values[column] ?? null, rule.label),
    })),
  };
}

const hasHits = (hits: Hit[]): hits is [Hit, ...Hit[]] => hits.length > 0;

export function compileTable(table: DmnNode, compiler: Compiler): Logic {
  const inputs = readInputs(table, compiler);
  const outputs = readOutputs(table, compiler);
  const rules = readRules(table, inputs, outputs, compiler);
  const policy = readHitPolicy(table, compiler.reader);
  const rank = policy.ranks && compileRanking(table, outputs, compiler.reader);
  const cells = children(table, 'rule').map((rule) =>
    children(rule, 'inputEntry').map((entry) => text(entry, 'text') ?? ''),
  );
  const candidates = indexRules(cells, inputs.length);
  const variables = new Map(inputs.flatMap(({ variable }, column) => (variable ? [[variable, column]] : [])));
  const hasDefaults = outputs.some(({ fallback }) => fallback);
  const recordsMax = table.$parent?.$type === 'dmn:Decision' ? Infinity : DMN_LIMITS.nestedRecordsMax;
  const hasRoom = (record: EvaluatedDecision | undefined): record is EvaluatedDecision =>
    record !== undefined && record.inputs.length + record.matchedRules.length < recordsMax;

  function findHits(values: readonly FeelValue[], scope: Scope): Hit[] {
    const hits: Hit[] = [];
    for (const position of candidates(values)) {
      const rule = rules[position] as Rule;
      if (!matches(rule, values, scope)) continue;
      scope.run.spend(outputs.length);
      const results = rule.outputs.map((output) => output(scope));
      hits.push({ rule, values: results, result: resultOf(outputs, results) });
      if (policy.stopsAtFirst) break;
    }
    return rank ? rank(hits, scope) : hits;
  }

  function decide(outer: Scope): FeelValue {
    const { record } = outer.run;
    const values = inputs.map(({ id, label, place, value: evaluate }) => {
      const value = evaluate(outer);
      if (hasRoom(record)) record.inputs.push({ inputId: id, inputName: label, value: stored(value, place) });
      return value;
    });
    const scope =
      variables.size === 0 ? outer : outer.with({ get: (name) => values[variables.get(name) ?? -1] });
    const hits = findHits(values, scope);
    // Before the policy has its say: the rules that break it are what a reader of the history wants to see.
    for (const hit of hits) if (hasRoom(record)) record.matchedRules.push(matchedRule(hit, outputs));
    if (hasHits(hits)) return policy.combine(hits);
    if (!hasDefaults) return policy.empty ?? null;
    const defaults = outputs.map(({ fallback }) => fallback?.(scope) ?? null);
    return resultOf(outputs, defaults);
  }

  return (scope) => {
    try {
      return decide(scope);
    } catch (error) {
      throw located(error, 'the decision table');
    }
  };
}
