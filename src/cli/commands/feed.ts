import { readFile, rename, writeFile } from 'node:fs/promises';
import { stringifyJson, TidemillError } from '../../protocol/index.js';
import type { ConnectionFlags } from '../connection.js';
import { type ExitStatus, fileProblem, systemCodeOf, UsageError } from '../failure.js';
import { connected } from '../repair/terminal.js';
import { listenForStop } from '../signals.js';

/** JSON leaves these as they are, and they can steer a terminal or pass for the end of a line. */
const UNSAFE = /[\u007f-\u009f\p{Bidi_Control}\u2028\u2029]/gu;

export interface FeedFlags extends ConnectionFlags {
  cursorFile?: string;
  from?: string;
  follow?: boolean;
  process?: string[];
  type?: string[];
}

async function readCursor(file: string): Promise<string | undefined> {
  try {
    return (await readFile(file, 'utf8')).trim() || undefined;
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return undefined;
    throw new UsageError(`${file} cannot be read: ${fileProblem(error)}`);
  }
}

/** Whole or not at all. */
async function saveCursor(file: string, cursor: string): Promise<void> {
  try {
    await writeFile(`${file}.new`, `${cursor}\n`, { flush: true });
    await rename(`${file}.new`, file);
  } catch (error) {
    throw new UsageError(`${file} cannot be written: ${fileProblem(error)}`);
  }
}

/** False if the reader has gone. */
function write(text: string): Promise<boolean> {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return new Promise((resolve) =>
    process.stdout.write(text.replace(UNSAFE, escape), (error) => resolve(!error)),
  );
}

export async function feed(flags: FeedFlags): Promise<ExitStatus> {
  const { cursorFile, from, follow, process: processIds, type: types } = flags;
  const after = cursorFile === undefined ? undefined : await readCursor(cursorFile);
  return connected<ExitStatus>(flags, async (mill) => {
    const { signal } = listenForStop();
    for await (const { events, cursor } of mill.feed({ after, from, follow, processIds, types, signal })) {
      // The events first: a kill in between repeats a page, and loses none.
      if (!(await write(events.map((event) => `${stringifyJson(event)}\n`).join('')))) return 0;
      if (cursorFile !== undefined) await saveCursor(cursorFile, cursor);
    }
    return signal.aborted && !follow ? 1 : 0;
  }).catch((error: unknown) => {
    throw error instanceof TidemillError && error.code === 'INVALID_ARGUMENT'
      ? new UsageError(error.message)
      : error;
  });
}
