// One record of a file, in the shape that JSON gives it, checked and turned into a patch.
import { z } from 'zod';
import type { ImportProblem } from '../../protocol/index.js';
import * as fields from '../fields.js';
import type { Patch, RecordType } from '../records.js';

export interface FileRow {
  readonly line: number;
  readonly type: RecordType;
  readonly values: unknown;
}

export interface FileContents {
  readonly rows: FileRow[];
  /** Rows that could not be read at all. */
  readonly problems: ImportProblem[];
  readonly titleLines: number[];
  /** Turns the path of a field into the name that the file has for it. */
  readonly nameOf: (path: string) => string;
}

export type CheckedRow =
  | { readonly id: string; readonly patch: Patch<RecordType> }
  | { readonly id: string | undefined; readonly problem: string };

const ISSUES_SHOWN_MAX = 5;
const QUOTE_LENGTH_MAX = 80;

const status = z
  .enum(['active', 'written-off'], 'expected active or written-off; a leave is given by its dates')
  .optional();

const SCHEMAS = {
  unit: z.strictObject({ ...fields.UNIT_FIELDS, status }),
  position: z.strictObject({ ...fields.POSITION_FIELDS, status }),
  group: z.strictObject({ ...fields.GROUP_FIELDS, status }),
  user: z.strictObject({
    ...fields.USER_FIELDS,
    leave: z
      .strictObject(fields.LEAVE_FIELDS)
      .refine(...fields.ENDS_AFTER_BEGINNING)
      .transform(fields.toLeave)
      .nullish(),
    status,
  }),
};

export function quoted(text: string): string {
  return `"${text.length > QUOTE_LENGTH_MAX ? `${text.slice(0, QUOTE_LENGTH_MAX).toWellFormed()}...` : text}"`;
}

function describe(issue: z.core.$ZodIssue, nameOf: FileContents['nameOf']): string {
  if (issue.code === 'unrecognized_keys') return `the field ${quoted(issue.keys[0] ?? '')} is unknown`;
  if (issue.path.length === 0) return 'it is not a JSON object';
  const name = nameOf(issue.path.filter((step) => typeof step === 'string').join('.'));
  if (/received (undefined|null)$/.test(issue.message)) return `${name} is required`;
  return `${name}: ${issue.message.replace(/^Invalid (input|option): /, '')}`;
}

export function checkRow({ type, values }: FileRow, nameOf: FileContents['nameOf']): CheckedRow {
  const { data, error } = SCHEMAS[type].safeParse(values);
  if (error) {
    const given = (values ?? {}) as { id?: unknown; username?: unknown };
    const reasons = new Set(error.issues.slice(0, ISSUES_SHOWN_MAX).map((issue) => describe(issue, nameOf)));
    const id = type === 'user' ? fields.USERNAME.safeParse(given.username) : fields.ID.safeParse(given.id);
    return { id: id.data, problem: [...reasons].join('; ') };
  }
  const { status: given, ...rest } = data;
  const isWrittenOff = given && given === 'written-off';
  if (!('username' in rest)) return { id: rest.id, patch: { ...rest, isWrittenOff } };
  const { username, displayName, ...others } = rest;
  return { id: username, patch: { ...others, name: displayName, isWrittenOff } };
}
