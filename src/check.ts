import { readFile, stat } from 'node:fs/promises';
import { type CheckOptions, type CheckReport, LIMITS, messageOf, type Resource } from './protocol/index.js';
import { checkResources } from './verify/index.js';

/** A file that cannot be opened has its report already. */
async function open(file: string): Promise<Resource | CheckReport> {
  try {
    const stats = await stat(file);
    if (stats.isDirectory()) throw new Error('it is a folder');
    if (stats.size > LIMITS.modelBytesMax) throw new Error(`it is larger than ${LIMITS.modelBytesMax} bytes`);
    return { name: file, content: await readFile(file) };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const message = `The file cannot be read: ${isMissing ? 'there is no such file' : messageOf(error)}`;
    return {
      file,
      processes: [],
      verdict: 'unsound',
      problems: [
        { severity: 'error', code: 'unreadable', processId: null, elementId: null, message, steps: [] },
      ],
    };
  }
}

/** Looks for deadlocks and other faults, with no server or store. A string is a path. Each file gets a report. */
export async function check(
  resources: readonly (string | Resource)[],
  options?: CheckOptions,
): Promise<CheckReport[]> {
  const opened: (Resource | CheckReport)[] = [];
  for (const resource of [resources].flat())
    opened.push(typeof resource === 'string' ? await open(resource) : resource);
  const checked = await checkResources(
    opened.filter((file) => 'content' in file),
    options,
  );
  return opened.map((file) => ('content' in file ? (checked.shift() as CheckReport) : file));
}
