import { check as checkFiles } from '../../check.js';
import { type CheckReport, type FindingStep, stringifyJson } from '../../protocol/index.js';
import type { ExitStatus } from '../failure.js';

export interface CheckFlags {
  json?: boolean;
  statesMax?: number;
}

function describeStep({ action, elementId, flowIds = [] }: FindingStep): string {
  return action === 'choose' ? `at ${elementId} take ${flowIds.join(' + ')}` : `${action} ${elementId}`;
}

const isUnreadable = ({ problems }: CheckReport): boolean =>
  problems.some(({ code }) => code === 'unreadable');

function describe(report: CheckReport): string {
  const { file, processes, verdict, problems } = report;
  const lines = [
    `${file}: ${isUnreadable(report) ? 'unreadable' : verdict}${processes.length > 0 ? ` (${processes.join(', ')})` : ''}`,
  ];
  for (const { severity, code, elementId, message, steps } of problems) {
    lines.push(`  ${severity} ${code}${elementId ? ` at ${elementId}` : ''}: ${message}`);
    if (steps.length > 0) lines.push(`    steps: ${steps.map(describeStep).join(', ')}`);
  }
  // A file's text must not steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}+/gu, ' ')).join('\n');
}

export async function check(paths: readonly string[], { json, statesMax }: CheckFlags): Promise<ExitStatus> {
  const reports = await checkFiles(paths, statesMax === undefined ? {} : { statesMax });
  console.log(json ? stringifyJson(reports, 2) : reports.map(describe).join('\n'));
  if (reports.every(isUnreadable)) return 2;
  return reports.some(({ verdict }) => verdict === 'unsound') ? 1 : 0;
}
