import { readFile, stat } from 'node:fs/promises';
import { type CheckReport, type Finding, type FindingStep, LIMITS, type Resource, stringifyJson } from '../../protocol/index.js';
import { checkResources } from '../../verify/index.js';
import { type ExitStatus, fileProblem } from '../failure.js';

export interface CheckFlags {
  json?: boolean;
  statesMax?: number;
}

/** A file that cannot be opened has its report already. */
async function open(path: string): Promise<Resource | CheckReport> {
  try {
    if ((await stat(path)).size > LIMITS.modelBytesMax)
      throw new Error(`a model may have at most ${LIMITS.modelBytesMax} bytes`);
    return { name: path, content: await readFile(path) };
  } catch (error) {
    const message = `The file cannot be read: ${fileProblem(error)}`;
    const problem: Finding = { severity: 'error', code: 'unreadable', processId: null, elementId: null, message, steps: [] };
    return { file: path, processes: [], verdict: 'unsound', problems: [problem] };
  }
}

function describeStep({ action, elementId, flowIds = [] }: FindingStep): string {
  return action === 'choose' ? `at ${elementId} take ${flowIds.join(' + ')}` : `${action} ${elementId}`;
}

const isUnreadable = ({ problems }: CheckReport): boolean => problems.some(({ code }) => code === 'unreadable');

function describe(report: CheckReport): string {
  const { file, processes, verdict, problems } = report;
  const lines = [`${file}: ${isUnreadable(report) ? 'unreadable' : verdict}${processes.length > 0 ? ` (${processes.join(', ')})` : ''}`];
  for (const { severity, code, elementId, message, steps } of problems) {
    lines.push(`  ${severity} ${code}${elementId ? ` at ${elementId}` : ''}: ${message}`);
    if (steps.length > 0) lines.push(`    steps: ${steps.map(describeStep).join(', ')}`);
  }
  // A file's text must not steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}+/gu, ' ')).join('\n');
}

export async function check(paths: readonly string[], { json, statesMax }: CheckFlags): Promise<ExitStatus> {
  const opened: (Resource | CheckReport)[] = [];
  for (const path of paths) opened.push(await open(path));
  const checked = await checkResources(
    opened.filter((file) => 'content' in file),
    statesMax === undefined ? {} : { statesMax },
  );
  const reports = opened.map((file) => ('content' in file ? (checked.shift() as CheckReport) : file));
  console.log(json ? stringifyJson(reports, 2) : reports.map(describe).join('\n'));
  if (reports.every(isUnreadable)) return 2;
  return reports.some(({ verdict }) => verdict === 'unsound') ? 1 : 0;
}
