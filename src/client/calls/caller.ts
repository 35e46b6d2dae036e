import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  type InputOf,
  messageOf,
  type OperationName,
  type OutputOf,
  type Resource,
  TidemillError,
} from '../../protocol/index.js';

export type Caller = <Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
) => Promise<OutputOf<Name>>;

/** For operations that have no result. */
export function commander(
  call: Caller,
): <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<void> {
  return async (name, input) => {
    await call(name, input);
  };
}

/** A string is a path. */
export async function readResource(resource: string | Resource): Promise<Resource> {
  if (typeof resource !== 'string') return { name: resource.name, content: resource.content };
  try {
    return { name: basename(resource), content: await readFile(resource) };
  } catch (error) {
    throw new TidemillError('INVALID_ARGUMENT', `${resource} cannot be read: ${messageOf(error)}`);
  }
}

/** Takes a lone one too. */
export function readResources(resources: readonly (string | Resource)[]): Promise<Resource[]> {
  return Promise.all([resources].flat().map(readResource));
}
