import { TidemillError } from './errors.js';

/** Plain JavaScript has no types to catch a misspelt option, which would otherwise be ignored. */
export function checkOptionNames(options: object, names: readonly string[], call: string): void {
  for (const name in options) {
    if (!names.includes(name))
      throw new TidemillError(
        'INVALID_ARGUMENT',
        `${call} has no option '${name}', only ${names.join(', ')}`,
      );
  }
}
