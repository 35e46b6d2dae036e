import {
  type ErrorCode,
  type ImportChange,
  type ImportOptions,
  type ImportProblem,
  type ImportReport,
  TidemillError,
} from '../../protocol/index.js';
import type { Problem } from '../checks.js';
import { actionOf, differencesOf } from '../differences.js';
import type { Directory } from '../directory.js';
import type { Change, Draft } from '../draft.js';
import type { Editor } from '../edits.js';
import { ORG_LIMITS } from '../limits.js';
import { RECORD_TYPES, type RecordType } from '../records.js';
import { inSlices } from '../slices.js';
import type { Audit } from '../storage.js';
import { checkRow, type FileContents } from './rows.js';

const PROBLEMS_IN_REFUSAL_MAX = 20;
const CHANGES_PER_AUDIT_ENTRY = 200;
/** Of a new record, the audit log keeps what decides access. */
const AUDITED_WHEN_ADDED = ['roles', 'groups', 'positions'];
const ACTION_ORDER = ['write-off', 'reinstate', 'change', 'add'] as const;

/** One file, laid over one draft. */
class Import {
  private readonly lines: Record<RecordType, Map<string, number>> = {
    unit: new Map(),
    position: new Map(),
    group: new Map(),
    user: new Map(),
  };
  private readonly rowProblems: ImportProblem[];

  constructor(
    private readonly draft: Draft,
    private readonly file: FileContents,
  ) {
    this.rowProblems = [...file.problems];
  }

  async lay(writeOffMissing: boolean, caller: string): Promise<void> {
    const { draft, file, lines, rowProblems } = this;
    await inSlices(file.rows, (row) => {
      const { line, type } = row;
      const checked = checkRow(row, file.nameOf);
      if ('problem' in checked) rowProblems.push({ line, message: checked.problem });
      const { id } = checked;
      if (id === undefined) return;
      const earlier = lines[type].get(id);
      if (earlier !== undefined) {
        rowProblems.push({ line, message: `The ${type} '${id}' is on line ${earlier} too` });
        return;
      }
      lines[type].set(id, line);
      // A bad row still stands for its record, so that the rows which refer to it are not blamed as well.
      const patch = 'patch' in checked ? checked.patch : {};
      // Only a file that lists everyone brings someone back by listing them.
      draft.save(type, id, writeOffMissing ? { ...patch, isWrittenOff: patch.isWrittenOff ?? false } : patch);
    });
    if (!writeOffMissing || rowProblems.length > 0) return;
    for (const type of RECORD_TYPES.filter((each) => lines[each].size > 0)) {
      await inSlices(draft.base.all(type), ({ id }) => {
        if (!lines[type].has(id) && !(type === 'user' && id === caller))
          draft.save(type, id, { isWrittenOff: true });
      });
    }
  }

  problems(found: readonly Problem[]): ImportProblem[] {
    const badLines = new Set(this.rowProblems.map(({ line }) => line));
    const others = found
      .map(({ record, message }) => ({
        line: (record && this.lines[record.type].get(record.id)) ?? null,
        message,
      }))
      .filter(({ line }) => !badLines.has(line));
    return [...this.rowProblems, ...others].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  async report(problems: ImportProblem[]): Promise<ImportReport> {
    const { reportItemsMax } = ORG_LIMITS;
    const groups: Record<ImportChange['action'], Change[]> = {
      add: [],
      change: [],
      'write-off': [],
      reinstate: [],
    };
    let unchanged = 0;
    // What a file with bad rows would do is not known.
    if (this.rowProblems.length === 0) {
      unchanged = this.file.rows.length;
      for (const change of this.draft.allChanges()) {
        groups[actionOf(change)].push(change);
        if (this.lines[change.type].has(change.after.id)) unchanged--;
      }
    }
    const changes: ImportChange[] = [];
    const listed = ACTION_ORDER.flatMap((action) => groups[action].slice(0, reportItemsMax));
    await inSlices(listed.slice(0, reportItemsMax), (change) => changes.push(this.describe(change)));
    return {
      isApplied: false,
      counts: {
        added: groups.add.length,
        changed: groups.change.length,
        writtenOff: groups['write-off'].length,
        reinstated: groups.reinstate.length,
        unchanged,
      },
      changes,
      problemCount: problems.length,
      problems: problems.slice(0, reportItemsMax),
      titleLines: this.file.titleLines,
    };
  }

  async audits({ counts }: ImportReport): Promise<Audit[]> {
    const parts: ImportChange[][] = [];
    await inSlices(this.draft.allChanges(), (change) => {
      const described = this.describe(change);
      if (!change.before)
        described.fields = described.fields.filter(({ name }) => AUDITED_WHEN_ADDED.includes(name));
      const part = parts.at(-1);
      if (part && part.length < CHANGES_PER_AUDIT_ENTRY) part.push(described);
      else parts.push([described]);
    });
    return parts.map((changes, index) => ({
      action: 'organisation.import',
      subject: 'organisation',
      details: { counts, part: index + 1, partCount: parts.length, changes },
    }));
  }

  private describe(change: Change): ImportChange {
    const { type, after } = change;
    const line = this.lines[type].get(after.id) ?? null;
    return { action: actionOf(change), type, id: after.id, line, fields: differencesOf(change) };
  }
}

function refusal(code: ErrorCode, problems: readonly ImportProblem[]): TidemillError {
  const shown = problems
    .slice(0, PROBLEMS_IN_REFUSAL_MAX)
    .map(({ line, message }) => (line === null ? message : `Line ${line}: ${message}`));
  if (problems.length > shown.length)
    shown.push(`And ${problems.length - shown.length} more, which a preview lists`);
  return new TidemillError(code, ['Nothing was imported.', ...shown].join('\n'));
}

async function read(content: string | Buffer, options: ImportOptions): Promise<FileContents> {
  // The parser and the decoders are large, and most servers never import.
  const { readFile } = await import('./read-file.js');
  try {
    return await readFile(content, options);
  } catch (error) {
    if (error instanceof TidemillError) error.message = `The file cannot be read: ${error.message}`;
    throw error;
  }
}

/** All or nothing. Only a preview answers with problems: the import itself throws. */
export async function importFile(
  directory: Directory,
  editor: Editor,
  content: string | Buffer,
  options: ImportOptions,
): Promise<ImportReport> {
  let attempt!: Import;
  let report!: ImportReport;
  await directory.propose(editor, {
    weight: ORG_LIMITS.importWeight,
    edit: async (draft) => {
      attempt = new Import(draft, await read(content, options));
      await attempt.lay(options.writeOffMissing === true, editor.by.username);
    },
    decide: async (_draft, found) => {
      const problems = attempt.problems(found);
      if (problems.length > 0 && !options.preview) {
        const isForbidden = found.some(({ code }) => code === 'FORBIDDEN');
        throw refusal(isForbidden ? 'FORBIDDEN' : 'INVALID_ARGUMENT', problems);
      }
      report = await attempt.report(problems);
      return options.preview ? [] : attempt.audits(report);
    },
  });
  return { ...report, isApplied: !options.preview };
}
