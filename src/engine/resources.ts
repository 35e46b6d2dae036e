// What the engine can ask about deployed resources. Every answer is at hand: nothing here waits.
import type { Context } from '../feel/index.js';
import type { Binding, Definition } from '../model/index.js';
import type { DecisionEvaluation } from '../protocol/index.js';

export interface DefinitionLookup {
  /** Throws for a definition that is not loaded. */
  get(key: number): Definition;
}

export interface CallableDecision {
  readonly key: number;
  evaluate(context: Context): DecisionEvaluation;
}

export interface Resources extends DefinitionLookup {
  bindProcess(caller: Definition, id: string, binding: Binding): Definition | undefined;
  bindDecision(caller: Definition, id: string, binding: Binding): CallableDecision | undefined;
  bindForm(caller: Definition, id: string, binding: Binding): { readonly key: number } | undefined;
}

export function describeBinding(binding: Binding): string {
  if (binding.kind === 'versionTag') return ` with the version tag '${binding.tag}'`;
  return binding.kind === 'deployment' ? ' together with this process' : '';
}
