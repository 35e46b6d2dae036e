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

type BoundKind = 'process' | 'decision' | 'form';

export interface Resources extends DefinitionLookup {
  bindProcess(caller: Definition, id: string, binding: Binding): Definition | undefined;
  bindDecision(caller: Definition, id: string, binding: Binding): CallableDecision | undefined;
  bindForm(caller: Definition, id: string, binding: Binding): { readonly key: number } | undefined;
  /** Why a binding found nothing, if the reason is a version that is recalled or not yet released. */
  whyUnbound?(caller: Definition, kind: BoundKind, id: string, binding: Binding): string | undefined;
}

export function describeUnbound(
  resources: Resources,
  caller: Definition,
  kind: BoundKind,
  id: string,
  binding: Binding,
): string {
  const why = resources.whyUnbound?.(caller, kind, id, binding);
  return `no ${kind} '${id}' is deployed${describeBinding(binding)}${why === undefined ? '' : `. ${why}`}`;
}

function describeBinding(binding: Binding): string {
  if (binding.kind === 'versionTag') return ` with the version tag '${binding.tag}'`;
  return binding.kind === 'deployment' ? ' together with this process' : '';
}
