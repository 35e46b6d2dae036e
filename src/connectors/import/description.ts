// What a reader makes of a file that describes a service.
import {
  type AgentAuthentication,
  type AgentImport,
  type AgentOperation,
  TidemillError,
} from '../../protocol/index.js';
import { DESCRIPTION_LENGTH_MAX } from '../registry/definition.js';

export interface Description {
  readonly format: AgentImport['format'];
  readonly description: string | undefined;
  readonly address: string | undefined;
  /** With references to secrets whose names begin with this. */
  readonly authenticationOf?: (secretPrefix: string) => AgentAuthentication | undefined;
  /** Each is read only if it is wanted. */
  readonly operations: readonly { readonly name: string; read(): AgentOperation }[];
}

export type Warn = (warning: string) => void;

/** Leaves out one operation. The message can follow "because". */
export class Unsupported extends Error {}

export const unreadable = (reason: string): TidemillError =>
  new TidemillError('INVALID_ARGUMENT', `The document cannot be read, because ${reason}`);

export function shortened(text: unknown): string | undefined {
  return (
    (typeof text === 'string' && text.trim().slice(0, DESCRIPTION_LENGTH_MAX).toWellFormed()) || undefined
  );
}

/** Gives each name once, and numbers those that come again. */
export function namer(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    let count = counts.get(wanted) ?? 1;
    while (counts.has(name)) name = `${wanted}${++count}`;
    counts.set(name, 1).set(wanted, count);
    return name;
  };
}
