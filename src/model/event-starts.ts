// The start events by which time, messages, signals and conditions start a process.
import { type Expression, FeelError, toValue } from '../feel/index.js';
import type { Setting } from './behavior.js';
import type { EventStart } from './process.js';
import { excerpt, parseName, type Reader } from './reader.js';
import { parseSchedule } from './schedule.js';
import type { Member } from './wiring.js';

/** Any moment will do for checking an expression, and a fixed one keeps compiling repeatable. */
const TRIAL_TIME = Date.UTC(2025, 0);

/** There is no instance yet, so the expression sees no variables. Throws with the reason. */
function textOf(expression: Expression, now: number): string {
  const value = toValue(expression.evaluate({ lookup: () => undefined, now, random: () => 0 }));
  if (typeof value !== 'string') throw new Error('must give text without reading a variable');
  return value;
}

function settle<T>(
  reader: Reader,
  setting: Setting<T>,
  what: string,
  parse: (text: string) => T,
): ((now: number) => T) | undefined {
  const { expression } = setting;
  if (!expression) return () => setting.value;
  try {
    parse(textOf(expression, TRIAL_TIME));
    return (now) => parse(textOf(expression, now));
  } catch (error) {
    const reason = `${error instanceof FeelError ? 'failed: ' : ''}${(error as Error).message}`;
    reader.report('expression', `${what} '${excerpt(expression.source)}' ${reason}`);
    return undefined;
  }
}

export function readEventStart({ reader, element }: Member): EventStart | undefined {
  const { trigger } = element;
  switch (trigger?.kind) {
    case 'message':
    case 'signal': {
      const name = settle(reader, trigger.name, `the ${trigger.kind}'s name`, parseName)?.(TRIAL_TIME);
      return name === undefined ? undefined : { kind: trigger.kind, element, name };
    }
    case 'timer': {
      const schedule = settle(reader, trigger.schedule, `the timer's ${trigger.form}`, (text) =>
        parseSchedule(trigger.form, text),
      );
      return schedule && { kind: 'timer', element, schedule };
    }
    case 'condition':
      return { kind: 'condition', element, condition: trigger.condition };
    default:
      return undefined;
  }
}
