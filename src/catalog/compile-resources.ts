// The first half of a deployment, which touches no store: from files to drafts, or to all of their problems.
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { sourceOf } from '../model/index.js';
import { checkName, LIMITS, type Resource, TidemillError } from '../protocol/index.js';
import { compileContents, type Content, type FileKind } from './contents.js';

/** Something that is about to get a version, or to turn out to have one already. */
export interface Draft {
  readonly content: Content;
  readonly resourceName: string;
  readonly source: string;
  readonly checksum: string;
  /** For a decision, its file. */
  readonly parent: Draft | undefined;
  /** For a process, what it is bound to by deployment. */
  readonly bound: Set<Draft>;
}

const NOUNS = { process: 'process', requirements: 'decision graph', decision: 'decision', form: 'form' };

function kindOf(name: string, source: string): FileKind {
  const suffix = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase();
  if (suffix === 'form') return 'form';
  if (suffix === 'dmn' || (suffix === 'xml' && /omg\.org\/spec\/DMN\/\d+\/MODEL/.test(source)))
    return 'requirements';
  return 'process';
}

async function compileResource(resource: Resource): Promise<Draft[]> {
  const resourceName = checkName(resource.name, 'The name of a file');
  if (!/\.(bpmn|dmn|xml|form)$/i.test(resourceName)) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `${resourceName}: this type of file cannot be deployed; a name must end in .bpmn, .dmn, .xml or .form`,
    );
  }
  const source = sourceOf(resource);
  const checksum = createHash('sha256').update(source).digest('hex');
  const drafts: Draft[] = [];
  for (const content of await compileContents(kindOf(resourceName, source), resourceName, source)) {
    const parent = content.kind === 'decision' ? drafts[0] : undefined;
    drafts.push({ content, resourceName, source, checksum, parent, bound: new Set() });
  }
  return drafts;
}

/** Gives a problem for each binding that leads nowhere. An id that is an expression may mean any of its kind. */
function bind({ content, bound, resourceName }: Draft, all: readonly Draft[]): string[] {
  if (content.kind !== 'process') return [];
  return content.process.deploymentBindings.flatMap(({ kind, id, elementId }) => {
    const found = all.filter(
      (other) => other.content.kind === kind && (id ?? other.content.id) === other.content.id,
    );
    for (const other of found) bound.add(other);
    if (found.length > 0 || id === undefined) return [];
    return `${resourceName}: element '${elementId}': its binding is 'deployment', so the ${kind} '${id}' must be deployed together with it`;
  });
}

export async function compileResources(resources: readonly Resource[]): Promise<Draft[]> {
  if (resources.length === 0 || resources.length > LIMITS.filesPerDeploymentMax) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `A deployment needs 1 to ${LIMITS.filesPerDeploymentMax} files, but has ${resources.length}`,
    );
  }
  const byName = new Map<string, Draft>();
  const problems: string[] = [];
  for (const resource of resources) {
    try {
      for (const draft of await compileResource(resource)) {
        const name = `the ${NOUNS[draft.content.kind]} '${draft.content.id}'`;
        const first = byName.get(name);
        if (first) problems.push(`${resource.name}: ${name} is also in ${first.resourceName}`);
        else byName.set(name, draft);
      }
    } catch (error) {
      if (!(error instanceof TidemillError)) throw error;
      problems.push(error.message);
    }
    // Running instances share this thread.
    await setImmediate();
  }
  const drafts = [...byName.values()];
  // A broken file would otherwise be reported as missing too.
  if (problems.length === 0) problems.push(...drafts.flatMap((draft) => bind(draft, drafts)));
  if (problems.length > 0) throw new TidemillError('INVALID_ARGUMENT', problems.join('\n'));
  return drafts;
}
