import { parseArgs } from 'node:util';

/** Ends the script with status 2, and with no stack trace. */
export class UsageError extends Error {}

export function readOptions(options, args = process.argv.slice(2)) {
  try {
    return parseArgs({ options, args }).values;
  } catch (error) {
    throw new UsageError(error.message);
  }
}

export function renderOptions(options) {
  return Object.entries(options)
    .map(([name, { help }]) => `  --${name.padEnd(14)}${help}`)
    .join('\n');
}

/** Undefined if the option was not given. */
export function positiveNumber(values, name, { whole = false } = {}) {
  if (values[name] === undefined) return undefined;
  const number = Number(values[name]);
  if (number > 0 && (whole ? Number.isSafeInteger(number) : Number.isFinite(number))) return number;
  throw new UsageError(`--${name} takes a ${whole ? 'whole ' : ''}number above zero, not "${values[name]}".`);
}

/** A comma-separated choice, or all of `allowed` if the option was not given. */
export function someOf(values, name, allowed) {
  const chosen = values[name]?.split(',') ?? allowed;
  const unknown = chosen.find((each) => !allowed.includes(each));
  if (unknown !== undefined) throw new UsageError(`--${name} takes ${allowed.join(', ')}, not "${unknown}".`);
  return allowed.filter((each) => chosen.includes(each));
}
