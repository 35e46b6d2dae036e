import { parseSchedule, type TimerSettings } from '../../model/index.js';
import { TokenContext } from '../expressions.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';

const EXPECTED = {
  date: 'a date and time with an offset or zone',
  duration: 'a duration of at most a hundred years',
};

export function startTimer(run: Run, token: Token, { form, schedule }: TimerSettings): void {
  const dueAt = new TokenContext(run, token).setting(
    schedule,
    `the timer's ${form}`,
    EXPECTED[form],
    (value) => {
      try {
        return typeof value === 'string' ? parseSchedule(form, value) : undefined;
      } catch {
        return undefined;
      }
    },
  )(run.now);
  run.emit({ type: 'TimerCreated', timer: run.instance.nextId, token: token.id, dueAt });
  run.wakeAt(dueAt);
}
