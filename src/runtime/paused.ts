import type { Definition } from '../model/index.js';
import type { Pause } from '../protocol/index.js';

type Paused = Pick<Pause, 'kind' | 'name'> & { readonly tenant: string };

const textOf = ({ tenant, kind, name }: Paused): string => `${tenant}\0${kind}\0${name}`;

/** The processes and job types that are paused now. It outlives a runtime. */
export class PausedSet {
  /** Undefined while no process is paused, which spares the engine asking. */
  hasProcess: ((definition: Definition) => boolean) | undefined = undefined;
  onChange: (() => void) | undefined = undefined;
  private texts = new Set<string>();

  replace(pauses: readonly Paused[]): void {
    this.texts = new Set(pauses.map(textOf));
    this.hasProcess = pauses.some(({ kind }) => kind === 'process')
      ? ({ tenant, process }) => this.texts.has(textOf({ tenant, kind: 'process', name: process.id }))
      : undefined;
    this.onChange?.();
  }

  hasJobType(tenant: string, name: string): boolean {
    return this.texts.has(textOf({ tenant, kind: 'jobType', name }));
  }
}
