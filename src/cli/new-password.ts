import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { UsageError } from './failure.js';

/** Never from a flag, which other users of the machine could read. `generated` is to be printed. */
export async function newPassword(flags: {
  stdin?: boolean;
}): Promise<{ password: string; generated?: string }> {
  if (!flags.stdin) {
    const generated = randomBytes(16).toString('hex');
    return { password: generated, generated };
  }
  const password = (await text(process.stdin)).replace(/\r?\n$/, '');
  if (/^.+$/.test(password)) return { password };
  throw new UsageError('Standard input must hold the new password, on one line');
}
