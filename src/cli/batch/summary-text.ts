import type { Summary } from './tally.js';

const GROUPED = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

export function grouped(number: number): string {
  return GROUPED.format(number);
}

/** Text from a file must not be able to move the cursor or recolour the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Control}+/gu, ' ').slice(0, 300);
}

function figure(count: number, label: string): string {
  return `${grouped(count).padStart(11)}  ${label}`;
}

function problemLines({ problems, bad, failed, unanswered }: Summary): string[] {
  const lines = problems.map(({ line, message }) => `Line ${line}: ${printable(message)}`);
  const unlisted = bad + failed + unanswered - problems.length;
  if (unlisted > 0) lines.push(`... and ${grouped(unlisted)} more; --output FILE lists them all`);
  return lines;
}

function totalLines({ sums, counts }: Summary): string[] {
  const lines: string[] = [];
  for (const [name, { values, others }] of Object.entries(counts)) {
    lines.push(`By ${name}:`);
    for (const { value, count, firstLine } of values) {
      lines.push(figure(count, `${printable(value)} (first on line ${firstLine})`));
    }
    if (others > 0) lines.push(figure(others, 'with other values'));
  }
  for (const [name, { total, skipped }] of Object.entries(sums)) {
    const note = skipped > 0 ? ` (missing or not a number in ${grouped(skipped)} of the instances)` : '';
    lines.push(`Sum of ${name}: ${total.toFixed()}${note}`);
  }
  return lines;
}

export function summaryText(summary: Summary): string {
  const { rows, seconds, stopped } = summary;
  const optional: [number, string][] = [
    [summary.alreadyStarted, 'already started, so not started again'],
    [summary.completed, 'completed'],
    [summary.bad, 'bad, so not started'],
    [summary.failed, 'with an incident, or cancelled'],
    [summary.unanswered, 'with no answer yet'],
  ];
  const rate = grouped(rows / Math.max(seconds, 0.001));
  return [
    ...problemLines(summary),
    `${grouped(rows)} ${rows === 1 ? 'row' : 'rows'} in ${seconds.toFixed(1)} s (${rate} a second)`,
    figure(summary.started, 'started'),
    ...optional.filter(([count]) => count > 0).map(([count, label]) => figure(count, label)),
    ...totalLines(summary),
    ...(stopped === null ? [] : [`Stopped early: ${stopped}`]),
  ].join('\n');
}
