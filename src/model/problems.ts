import { TidemillError } from '../protocol/index.js';

export interface Problem {
  /** `ignored` is what Camunda deploys and gives no effect, and is no reason to refuse a file. */
  readonly code: 'unreadable' | 'unsupported' | 'invalid' | 'expression' | 'ignored';
  readonly elementId: string | undefined;
  readonly message: string;
}

const PROBLEMS_SHOWN_MAX = 20;

/** Why a file cannot be deployed: a line for each problem, with the file, the element and the reason. */
export class ModelError extends TidemillError {
  constructor(
    readonly file: string,
    readonly problems: readonly Problem[],
  ) {
    const lines = problems
      .slice(0, PROBLEMS_SHOWN_MAX)
      .map(({ elementId, message }) => `${file}: ${elementId ? `element '${elementId}': ` : ''}${message}`);
    if (problems.length > lines.length)
      lines.push(`${file}: and ${problems.length - lines.length} more problems`);
    super('INVALID_ARGUMENT', lines.join('\n'));
  }
}
