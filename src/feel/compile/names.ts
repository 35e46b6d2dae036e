// A name is resolved when it is compiled. Only the entries of a filter's item have to wait until it runs.
import type { Context } from '../context.js';
import { nullBecause } from '../reasons.js';
import { spacedNameError } from '../syntax/read-tree.js';
import type { Node, NodeOf } from '../syntax/tree.js';
import { type Entries, entryOf, type FeelValue, isEntries } from '../values.js';
import { spend } from '../work.js';
import type { Code, Compiler, Frame, Scope } from './compiler.js';

type Lookup = (context: Context, scope: Scope | null) => FeelValue | undefined;

function valueAt(scope: Scope | null, hops: number): FeelValue {
  let link = scope as Scope;
  for (let hop = 0; hop < hops; hop++) link = link.outer as Scope;
  return link.value;
}

function binds(frame: Frame, name: string): boolean {
  switch (frame.kind) {
    case 'value':
      return frame.name === name;
    case 'entries':
      return frame.keys.has(name);
    case 'arguments':
      return frame.positions.has(name);
    case 'item':
    case 'partial':
      return frame.kind === name;
  }
}

export function isLocal(name: string, compiler: Compiler): boolean {
  return compiler.frames.some((frame) => binds(frame, name));
}

function readPartial(hops: number, isKept: boolean): Lookup {
  return (_context, scope) => {
    const [results, length] = valueAt(scope, hops) as [FeelValue[], number];
    if (!isKept && results.length === length) return results;
    spend(length >> 2);
    return results.slice(0, length);
  };
}

function readBound(frame: Frame, name: string, hops: number, isKept: boolean): Lookup {
  switch (frame.kind) {
    case 'entries':
      return (_context, scope) => entryOf(valueAt(scope, hops) as Entries, name);
    case 'arguments': {
      const position = frame.positions.get(name) ?? 0;
      return (_context, scope) => (valueAt(scope, hops) as FeelValue[])[position];
    }
    case 'partial':
      return readPartial(hops, isKept);
    default:
      return (_context, scope) => valueAt(scope, hops);
  }
}

function preferItemEntry(name: string, hops: number, otherwise: Lookup): Lookup {
  return (context, scope) => {
    const item = valueAt(scope, hops);
    const entry = isEntries(item) ? entryOf(item, name) : undefined;
    return entry === undefined ? otherwise(context, scope) : entry;
  };
}

/** The lookup gives undefined if nothing has the name. */
export function compileLookup(name: string, compiler: Compiler, isKept = true): Lookup {
  const { frames } = compiler;
  const boundAt = frames.findLastIndex((frame) => binds(frame, name));
  const bound = frames[boundAt];
  if (!bound) compiler.freeNames.add(name);
  let lookup: Lookup = bound
    ? readBound(bound, name, frames.length - 1 - boundAt, isKept)
    : (context) => context.lookup(name);
  compiler.addSteps(frames.length >> 4);
  for (let index = Math.max(boundAt, 0); index < frames.length; index++) {
    if (frames[index]?.kind !== 'item') continue;
    lookup = preferItemEntry(name, frames.length - 1 - index, lookup);
    compiler.addSteps(frames.length >> 3);
  }
  return lookup;
}

export function compileName({ name, spacedAt }: NodeOf<'name'>, compiler: Compiler, isKept = true): Code {
  // Otherwise a slip such as `a AND b` would be a variable that is always null.
  if (spacedAt !== null && !isLocal(name, compiler)) throw spacedNameError(name, compiler.source, spacedAt);
  const missing = `there is no variable '${name}'`;
  if (compiler.frames.length === 0) {
    compiler.freeNames.add(name);
    return (context) => {
      const value = context.lookup(name);
      return value === undefined ? nullBecause(missing) : value;
    };
  }
  const lookup = compileLookup(name, compiler, isKept);
  return (context, scope) => {
    const value = lookup(context, scope);
    return value === undefined ? nullBecause(missing) : value;
  };
}

/** For a list that is read at once and not kept. `partial` then needs no copy, which would make its loop quadratic. */
export function compileBorrowed(node: Node, compiler: Compiler): Code {
  return node.kind === 'name' ? compileName(node, compiler, false) : compiler.compile(node);
}
