import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';

export class Debuggers {
  constructor(readonly parts: { readonly catalog: Catalog; readonly ownership: Ownership }) {}

  close(): void {}
}
