import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LIMITS, messageOf, type Resource, stringifyJson } from '../../protocol/index.js';
import { type ConnectionFlags, connectTo, targetOf } from '../connection.js';
import { type ExitStatus, fileProblem, UsageError } from '../failure.js';
import { findingLines } from './version-text.js';

export interface DeployFlags extends ConnectionFlags {
  json?: boolean;
}

export async function readResource(path: string): Promise<Resource> {
  try {
    if ((await stat(path)).size > LIMITS.modelBytesMax) {
      throw new Error(`a model may have at most ${LIMITS.modelBytesMax} bytes`);
    }
    return { name: basename(path), content: await readFile(path) };
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${fileProblem(error)}`);
  }
}

export async function deploy(paths: readonly string[], flags: DeployFlags): Promise<ExitStatus> {
  const resources = await Promise.all(paths.map(readResource));
  const mill = await connectTo(targetOf(flags));
  try {
    const deployment = await mill.deploy(resources);
    if (flags.json) {
      console.log(stringifyJson(deployment, 2));
      return 0;
    }
    for (const { processDefinition: process, decisionDefinition: decision, form } of deployment.deployments) {
      if (process) {
        console.log(
          `Deployed ${process.processDefinitionId} version ${process.processDefinitionVersion} from ${process.resourceName}`,
        );
        // It is deployed whatever becomes of this, and the status must say so.
        const lines = await mill
          .getVersion(process.processDefinitionKey)
          .then(findingLines, (error: unknown) => [`  Its findings cannot be read: ${messageOf(error)}`]);
        for (const line of lines) console.log(line);
      }
      if (decision)
        console.log(`Deployed the decision ${decision.decisionDefinitionId} version ${decision.version}`);
      if (form)
        console.log(`Deployed the form ${form.formId} version ${form.version} from ${form.resourceName}`);
    }
    return 0;
  } finally {
    await mill.close();
  }
}
