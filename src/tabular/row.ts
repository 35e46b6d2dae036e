import { TidemillError, type Variables } from '../protocol/index.js';

export interface GoodRow {
  /** Where the row begins in the file, from 1. */
  line: number;
  variables: Variables;
  /** Roughly, in characters. */
  length: number;
}

export interface BadRow {
  line: number;
  problem: string;
}

export type Row = GoodRow | BadRow;

/** Turns the lines of one file, given in order, into rows. */
export interface RowReader {
  read(lines: readonly (string | null)[], atEnd: boolean): Row[];
}

/** The decoder leaves this character in place of bytes that it cannot read. */
export const UNDECODED = '\uFFFD';
export const NOT_UTF8 =
  'it is not valid UTF-8: name the encoding, such as --encoding windows-1252, or save the file as UTF-8';

/** For a fault of the whole file. The reason reads on from the file's name. */
export const unreadableFile = (reason: string): TidemillError =>
  new TidemillError('INVALID_ARGUMENT', reason);
