import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { stringifyJson } from '../../protocol/index.js';
import { fileProblem, UsageError } from '../failure.js';
import type { RowResult } from './tally.js';

const FLUSH_LENGTH = 64 * 1024;

function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) => statSync(path, { throwIfNoEntry: false }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** The JSON Lines of --output. Writes block, so a slow disk slows the run instead of filling memory. */
export class ResultsFile {
  private readonly descriptor: number;
  private unwritten = '';

  constructor(
    private readonly path: string,
    inputPath: string | undefined,
  ) {
    this.descriptor = this.attempt(() => {
      if (inputPath !== undefined && isSameFile(path, inputPath))
        throw new Error('it is the file being read');
      return openSync(path, 'w');
    });
  }

  write(result: RowResult): void {
    this.unwritten += `${stringifyJson(result)}\n`;
    if (this.unwritten.length >= FLUSH_LENGTH) this.flush();
  }

  close(): void {
    this.flush();
    closeSync(this.descriptor);
  }

  private flush(): void {
    const text = this.unwritten;
    this.unwritten = '';
    this.attempt(() => writeFileSync(this.descriptor, text));
  }

  private attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw new UsageError(`Cannot write ${this.path}: ${fileProblem(error)}`);
    }
  }
}
