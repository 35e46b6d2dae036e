// What a file holds, compiled. A deployment and a load from the store both come through here.
import type { Decision } from '../dmn/index.js';
import { compileBpmn, type FileKind, ModelError, type Process, readForm } from '../model/index.js';
import { isName } from '../protocol/index.js';

export type Content = {
  readonly id: string;
  readonly name: string | undefined;
  readonly versionTag: string | undefined;
} & (
  | { readonly kind: 'process'; readonly process: Process }
  | { readonly kind: 'requirements' }
  | { readonly kind: 'decision'; readonly decision: Decision }
  | { readonly kind: 'form'; readonly schema: string }
);

async function readDecisions(file: string, source: string): Promise<Content[]> {
  // Loaded only now, so that a node without decisions does not pay for them.
  const { id, name, decisions } = await (await import('../dmn/index.js')).compileDmn(file, source);
  const names = [id, ...decisions.flatMap(({ id, versionTag }) => [id, versionTag ?? id])];
  if (!names.every(isName)) {
    const message = 'each id and version tag must have 1 to 256 characters';
    throw new ModelError(file, [{ code: 'invalid', elementId: undefined, message }]);
  }
  return [
    { kind: 'requirements', id, name, versionTag: undefined },
    ...decisions.map((decision): Content => {
      const { id, name, versionTag } = decision;
      return { kind: 'decision', id, name, versionTag, decision };
    }),
  ];
}

/** Throws a `ModelError`. A DMN file gives its graph first, and then each decision. */
export async function compileContents(kind: FileKind, file: string, source: string): Promise<Content[]> {
  if (kind === 'form') return [{ ...readForm(file, source), kind, name: undefined }];
  if (kind === 'requirements') return readDecisions(file, source);
  return (await compileBpmn(file, source)).map((process) => {
    const { id, name, versionTag } = process;
    return { kind, id, name, versionTag, process };
  });
}
