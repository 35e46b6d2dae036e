// Ways through an instance's tree of tokens.
import type { Token } from './state.js';

/** A token and all inside it, called processes too, each before its children. */
export function subtreeOf(token: Token): Token[] {
  const found = [token];
  for (const next of found) for (const child of next.children()) found.push(child);
  return found;
}

/** A process and its own tokens, each before its children. */
export function tokensOf(process: Token): Token[] {
  const found = [process];
  for (const next of found)
    for (const child of next.children()) if (child.process === process) found.push(child);
  return found;
}

/** The process that a token is in, then those that called it. */
export function* processesAround(token: Token): Generator<Token> {
  for (let next: Token | undefined = token; next; next = next.process.parent) yield next.process;
}

/** Whether a token is in a process, or in one that it has called. */
export function isWithin(token: Token | undefined, process: Token): boolean {
  while (token && token.process !== process) token = token.process.parent;
  return token !== undefined;
}
