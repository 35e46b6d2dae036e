// The first half of a deployment, which touches no store: from files to processes, or to all of their problems.
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { compileBpmn, type Process, sourceOf } from '../model/index.js';
import { checkName, LIMITS, type Resource, TidemillError } from '../protocol/index.js';

export interface CompiledProcess {
  readonly process: Process;
  readonly resourceName: string;
  readonly source: string;
  readonly checksum: string;
}

const BPMN_NAME = /\.(bpmn|xml)$/i;

async function compileResource(resource: Resource): Promise<CompiledProcess[]> {
  const resourceName = checkName(resource.name, 'The name of a file');
  if (!BPMN_NAME.test(resourceName)) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `${resourceName}: this type of file cannot be deployed; a BPMN file's name ends in .bpmn or .xml`,
    );
  }
  const source = sourceOf(resource);
  const checksum = createHash('sha256').update(source).digest('hex');
  const processes = await compileBpmn(resourceName, source);
  return processes.map((process) => ({ process, resourceName, source, checksum }));
}

export async function compileResources(resources: readonly Resource[]): Promise<CompiledProcess[]> {
  if (resources.length === 0 || resources.length > LIMITS.filesPerDeploymentMax) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `A deployment needs 1 to ${LIMITS.filesPerDeploymentMax} files, but has ${resources.length}`,
    );
  }
  const byId = new Map<string, CompiledProcess>();
  const problems: string[] = [];
  for (const resource of resources) {
    try {
      for (const compiled of await compileResource(resource)) {
        const { id } = compiled.process;
        const first = byId.get(id);
        if (first) problems.push(`${resource.name}: the process '${id}' is also in ${first.resourceName}`);
        else byId.set(id, compiled);
      }
    } catch (error) {
      if (!(error instanceof TidemillError)) throw error;
      problems.push(error.message);
    }
    // Running instances share this thread.
    await setImmediate();
  }
  if (problems.length > 0) throw new TidemillError('INVALID_ARGUMENT', problems.join('\n'));
  return [...byId.values()];
}
