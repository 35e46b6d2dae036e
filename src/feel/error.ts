/** Bad syntax, a failed `assert()` or a limit. Whatever else goes wrong in FEEL gives null. */
export class FeelError extends Error {
  override readonly name: string = 'FeelError';

  /** @param position Where the syntax is wrong, as an offset into the source. */
  constructor(
    message: string,
    readonly position?: number,
  ) {
    super(message);
  }
}

export function syntaxError(problem: string, source: string, position: number): FeelError {
  const lines = source.slice(0, position).split('\n');
  const column = (lines.at(-1) ?? '').length + 1;
  return new FeelError(`${problem} at line ${lines.length}, column ${column}`, position);
}
