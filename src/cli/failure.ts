/** 0: done. 1: the answer is no. 2: bad usage or unreadable input. */
export type ExitStatus = 0 | 1 | 2;

/** Ends the command with status 2. Any other error ends it with status 1. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

const FILE_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
};

/** The system's code for an error, or for the error that caused it. */
export function systemCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'syscall' in error && 'code' in error ? String(error.code) : systemCodeOf(error.cause);
}

/** Why a file could not be read or written, to follow its name. */
export function fileProblem(error: unknown): string {
  return FILE_PROBLEMS[systemCodeOf(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}
