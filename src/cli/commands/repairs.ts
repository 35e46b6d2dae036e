// Commands that repair one instance or many. Each turns its flags into a `Repair`.
import { readFile } from 'node:fs/promises';
import type { ElementChoice, MappingInstruction, Modification, Variables } from '../../protocol/index.js';
import { type ExitStatus, fileProblem, UsageError } from '../failure.js';
import { apply, choiceOf, type RepairFlags } from '../repair/apply.js';
import { type Pair, parseObject } from '../repair/filter.js';
import { parseVariables } from '../variables-flag.js';

export interface ElementFlags extends RepairFlags {
  to?: string;
  elementInstance?: string;
  variables?: string;
}

export interface ModifyFlags extends RepairFlags {
  activate?: string[];
  move?: Pair[];
  terminate?: string[];
  variables?: string;
  instructions?: string;
}

export interface ChangeFlags extends RepairFlags {
  file?: string;
  map?: Pair[];
  insertAfter?: string;
  id?: string;
  name?: string;
  jobType?: string;
  assignee?: string;
  candidateGroups?: string[];
}

/** An id in a model cannot begin with a digit. */
const isKey = (text: string): boolean => /^\d+$/.test(text);

const optionalVariables = ({ variables }: { variables?: string }): Variables | undefined =>
  variables === undefined ? undefined : parseVariables(variables);

function elementOf(
  flag: string,
  elementId: string | undefined,
  { elementInstance }: ElementFlags,
): ElementChoice {
  if ((elementId === undefined) === (elementInstance === undefined))
    throw new UsageError(`Give either ${flag} or --element-instance`);
  return elementId === undefined ? { elementInstanceKey: elementInstance } : { elementId };
}

export const mappingOf = (pairs: readonly Pair[]): MappingInstruction[] =>
  pairs.map(([sourceElementId, targetElementId]) => ({ sourceElementId, targetElementId }));

export function suspend(keys: string[], flags: RepairFlags): Promise<ExitStatus> {
  return apply(choiceOf(keys, flags, { implied: { isSuspended: false } }), { kind: 'suspend' }, flags);
}

export function resume(keys: string[], flags: RepairFlags): Promise<ExitStatus> {
  return apply(choiceOf(keys, flags, { implied: { isSuspended: true } }), { kind: 'resume' }, flags);
}

export function cancel(keys: string[], flags: RepairFlags): Promise<ExitStatus> {
  return apply(choiceOf(keys, flags), { kind: 'terminate' }, flags);
}

export function retry(keys: string[], flags: RepairFlags): Promise<ExitStatus> {
  const choice = choiceOf(keys, flags, { own: 'cause', implied: { hasIncident: true } });
  return apply(choice, { kind: 'retry', cause: flags.cause }, flags);
}

export function skip(keys: string[], flags: ElementFlags): Promise<ExitStatus> {
  const element = elementOf('--element', flags.element, flags);
  const variables = optionalVariables(flags);
  return apply(choiceOf(keys, flags, { own: 'element' }), { kind: 'skip', ...element, variables }, flags);
}

export function rollback(keys: string[], flags: ElementFlags): Promise<ExitStatus> {
  return apply(choiceOf(keys, flags), { kind: 'rollback', ...elementOf('--to', flags.to, flags) }, flags);
}

export function set(keys: string[], flags: RepairFlags & { variables: string }): Promise<ExitStatus> {
  return apply(
    choiceOf(keys, flags),
    { kind: 'setVariables', variables: parseVariables(flags.variables) },
    flags,
  );
}

function modificationOf(flags: ModifyFlags): Modification {
  const { activate = [], move = [], terminate = [], instructions } = flags;
  if (instructions !== undefined) return parseObject('--instructions', instructions);
  const variables = optionalVariables(flags);
  if (activate.length + move.length === 0) {
    if (terminate.length === 0)
      throw new UsageError('Give --activate, --move, --terminate or --instructions');
    if (variables)
      throw new UsageError('--variables goes with --activate or --move. See also "tidemill set"');
  }
  const variableInstructions = variables && [{ variables }];
  return {
    activateInstructions: activate.map((elementId) => ({ elementId, variableInstructions })),
    moveInstructions: move.map(([source, targetElementId]) => ({
      sourceElementInstruction: isKey(source)
        ? { sourceType: 'byKey', sourceElementInstanceKey: source }
        : { sourceType: 'byId', sourceElementId: source },
      targetElementId,
      variableInstructions,
    })),
    terminateInstructions: terminate.map((text) =>
      isKey(text) ? { elementInstanceKey: text } : { elementId: text },
    ),
  };
}

export function modify(keys: string[], flags: ModifyFlags): Promise<ExitStatus> {
  return apply(choiceOf(keys, flags), { ...modificationOf(flags), kind: 'modify' }, flags);
}

async function readModel(path: string): Promise<string> {
  const { sourceOf } = await import('../../model/index.js');
  try {
    return sourceOf({ name: path, content: await readFile(path) });
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${fileProblem(error)}`);
  }
}

export async function change(keys: string[], flags: ChangeFlags): Promise<ExitStatus> {
  const { file, insertAfter: after, id, name, jobType, assignee, candidateGroups } = flags;
  const choice = choiceOf(keys, flags);
  const common = { kind: 'change', mappingInstructions: flags.map && mappingOf(flags.map) } as const;
  if (file !== undefined) return apply(choice, { ...common, xml: await readModel(file) }, flags);
  if (after === undefined || id === undefined)
    throw new UsageError('Give --file, or --insert-after with --id');
  return apply(choice, { ...common, insert: { after, id, name, jobType, assignee, candidateGroups } }, flags);
}
