// The first half of a deployment, which touches no store: from files to candidates, or to all of their problems.
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { type DeploymentBinding, kindOf, ModelError, sourceOf } from '../model/index.js';
import { checkName, LIMITS, type Resource, TidemillError } from '../protocol/index.js';
import { compileContents, type Content } from './contents.js';

/** Something that is about to get a version, or to turn out to have one already. */
export interface Candidate {
  readonly content: Content;
  readonly resourceName: string;
  readonly source: string;
  readonly checksum: string;
  /** For a decision, its file. */
  readonly parent: Candidate | undefined;
  /** For a process, what it is bound to by deployment. */
  readonly bound: Set<Candidate>;
  /** The same, where that has a version already. Only a draft, which is one file, needs this. */
  readonly pinnedKeys: Set<number>;
}

export const NOUNS = {
  process: 'process',
  requirements: 'decision graph',
  decision: 'decision',
  form: 'form',
};

export function checkFileName(name: string): string {
  const resourceName = checkName(name, 'The name of a file');
  if (!/\.(bpmn|dmn|xml|form)$/i.test(resourceName)) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `${resourceName}: this type of file cannot be deployed; a name must end in .bpmn, .dmn, .xml or .form`,
    );
  }
  return resourceName;
}

export const checksumOf = (source: string): string => createHash('sha256').update(source).digest('hex');

/** What one file holds, not yet bound to anything. */
export async function compileResource(resource: Resource): Promise<Candidate[]> {
  const resourceName = checkFileName(resource.name);
  const source = sourceOf(resource);
  const checksum = checksumOf(source);
  const candidates: Candidate[] = [];
  for (const content of await compileContents(kindOf(resourceName, source), resourceName, source)) {
    const parent = content.kind === 'decision' ? candidates[0] : undefined;
    candidates.push({
      content,
      resourceName,
      source,
      checksum,
      parent,
      bound: new Set(),
      pinnedKeys: new Set(),
    });
  }
  return candidates;
}

/** A draft may be broken, and then holds nothing. */
export function compileIfAble(resource: Resource): Promise<Candidate[]> {
  return compileResource(resource).catch((error: unknown) => {
    if (error instanceof ModelError) return [];
    throw error;
  });
}

/** An id that is an expression may mean any of its kind. */
export const fits = (binding: DeploymentBinding, other: { kind: string; id: string }): boolean =>
  other.kind === binding.kind && (binding.id ?? other.id) === other.id;

/** Gives the bindings with a plain id that lead nowhere. */
export function bind({ content, bound }: Candidate, all: readonly Candidate[]): DeploymentBinding[] {
  if (content.kind !== 'process') return [];
  return content.process.deploymentBindings.filter((binding) => {
    const found = all.filter((other) => fits(binding, other.content));
    for (const other of found) bound.add(other);
    return found.length === 0 && binding.id !== undefined;
  });
}

export const describeUnbound = (
  file: string,
  { kind, id = '', elementId }: DeploymentBinding,
  need: string,
): string =>
  `${file}: element '${elementId}': its binding is 'deployment', so the ${kind} '${id}' must ${need}`;

export async function compileResources(resources: readonly Resource[]): Promise<Candidate[]> {
  if (resources.length === 0 || resources.length > LIMITS.filesPerDeploymentMax) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `A deployment needs 1 to ${LIMITS.filesPerDeploymentMax} files, but has ${resources.length}`,
    );
  }
  const byName = new Map<string, Candidate>();
  const problems: string[] = [];
  for (const resource of resources) {
    try {
      for (const candidate of await compileResource(resource)) {
        const name = `the ${NOUNS[candidate.content.kind]} '${candidate.content.id}'`;
        const first = byName.get(name);
        if (first) problems.push(`${resource.name}: ${name} is also in ${first.resourceName}`);
        else byName.set(name, candidate);
      }
    } catch (error) {
      if (!(error instanceof TidemillError)) throw error;
      problems.push(error.message);
    }
    // Running instances share this thread.
    await setImmediate();
  }
  const candidates = [...byName.values()];
  // A broken file would otherwise be reported as missing too.
  for (const candidate of problems.length === 0 ? candidates : []) {
    for (const binding of bind(candidate, candidates))
      problems.push(describeUnbound(candidate.resourceName, binding, 'be deployed together with it'));
  }
  if (problems.length > 0) throw new TidemillError('INVALID_ARGUMENT', problems.join('\n'));
  return candidates;
}
