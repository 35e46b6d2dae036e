// A session in words.
import {
  type DebugToken,
  type DebugView,
  type HistoryEntry,
  stringifyJson,
  type Watch,
} from '../../protocol/index.js';
import { VERBS } from './verbs.js';

function table(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function describeWait(wait: DebugToken['waits'][number]): string {
  const { kind, name, correlationKey, dueDate, eventId, elementId } = wait;
  if (kind === 'incident') return `incident: ${name ?? ''}`;
  if (kind === 'join') return `join at ${elementId}`;
  const parts = [
    kind,
    name,
    correlationKey && `key ${correlationKey}`,
    dueDate && `due ${dueDate}`,
    eventId && `(${eventId})`,
  ];
  return parts.filter(Boolean).join(' ');
}

export function describeWatch({ expression, value, problem }: Watch): string {
  return `${expression} = ${stringifyJson(value)}${problem ? ` (${problem})` : ''}`;
}

export function describeView(view: DebugView): string[] {
  const { status, stop, clock, replay, focusKey, omittedTokenCount } = view;
  const isNews = stop && stop.reason !== 'step' && (status === 'paused' || stop.message);
  const reason = isNews ? ` (${stop.reason}${stop.message ? `: ${stop.message}` : ''})` : '';
  const progress = replay ? `, ${replay.position} of ${replay.steps.length} steps replayed` : '';
  const depths = new Map<string | null, number>();
  const children = new Map<string | null, DebugToken[]>();
  for (const token of view.tokens)
    children.set(token.scopeKey, [...(children.get(token.scopeKey) ?? []), token]);
  const rowsOf = (token: DebugToken): string[][] => {
    const { key, elementId, scopeKey, stopped, waits } = token;
    const depth = (depths.get(scopeKey) ?? -1) + 1;
    depths.set(key, depth);
    const state = stopped
      ? 'stopped'
      : waits
          .filter(({ kind }) => kind !== 'parked')
          .map(describeWait)
          .join('; ');
    const row = [`${key === focusKey ? '>' : ' '} ${key}`, '  '.repeat(depth) + elementId, state];
    return [row, ...(children.get(key) ?? []).flatMap(rowsOf)];
  };
  return [
    `${status}${reason} at ${clock}${progress}`,
    ...table((children.get(null) ?? []).flatMap(rowsOf)),
    ...(omittedTokenCount > 0 ? [`  and ${omittedTokenCount} more tokens`] : []),
    ...view.watches.map((watch) => `  ${describeWatch(watch)}`),
  ];
}

export function describeVariables({ scopes }: DebugView): string[] {
  return scopes.flatMap(({ key, elementId, variables, omitted }) => [
    `${elementId} (${key})`,
    ...Object.entries(variables).map(([name, value]) => `  ${name} = ${stringifyJson(value)}`),
    ...omitted.map((name) => `  ${name} is too large to list: use print`),
  ]);
}

export function describeSettings({ breakpoints, mocks, watches }: DebugView): string[] {
  const lines = [
    ...breakpoints.map(
      ({ elementId, condition }) => `break ${elementId}${condition ? ` if ${condition}` : ''}`,
    ),
    ...mocks.map(({ jobType, variables = {}, errorCode, failure }) => {
      const result = errorCode === undefined ? stringifyJson(variables) : `throw ${errorCode}`;
      return `mock ${jobType} ${failure === undefined ? result : `fail ${failure}`}`;
    }),
    ...watches.map((watch) => `watch ${describeWatch(watch)}`),
  ];
  return lines.length > 0 ? lines : ['No breakpoints, mocks or watches'];
}

export function describeHistory(entries: readonly HistoryEntry[]): string[] {
  return table(entries.map(({ time, type, elementId }) => [time, type, elementId])).map(
    (line, at) => `${line}  ${stringifyJson(entries[at]?.details)}`,
  );
}

export function describeVerbs(): string[] {
  return [
    ...table(VERBS.map(({ names, usage, summary }) => [`${names[0] ?? ''} ${usage}`, summary])),
    "AT is a key, an element's id or a job's type. It may be left out where there is no choice.",
  ];
}
