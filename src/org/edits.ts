// Changes to one record. Making one twice changes nothing the second time.
import { type Principal, TidemillError } from '../protocol/index.js';
import { actionOf, differencesOf } from './differences.js';
import type { Directory } from './directory.js';
import type { Draft } from './draft.js';
import { hasEnded, type LeaveRecord, type Patch, type RecordType } from './records.js';

const PROBLEMS_SHOWN_MAX = 5;

export interface Editor {
  readonly by: Principal;
  /** Whether they may give and take roles. */
  readonly mayGrant: boolean;
}

export function editRecord<Type extends RecordType>(
  directory: Directory,
  editor: Editor,
  type: Type,
  id: string,
  patchOf: (draft: Draft) => Patch<Type>,
): Promise<void> {
  return directory.propose(editor, {
    edit: (draft) => draft.save(type, id, patchOf(draft)),
    decide: (draft, problems) => {
      if (problems[0]) {
        const shown = problems.slice(0, PROBLEMS_SHOWN_MAX).map(({ message }) => message);
        throw new TidemillError(problems[0].code, shown.join('; '));
      }
      const change = { type, before: draft.base.find(type, id), after: draft.get(type, id) };
      const details = { fields: differencesOf(change), ...(draft.size > 1 && { others: draft.size - 1 }) };
      return [{ action: `${type}.${actionOf(change)}`, subject: id, details }];
    },
  });
}

export function setWrittenOff(
  directory: Directory,
  editor: Editor,
  type: RecordType,
  id: string,
  isWrittenOff: boolean,
): Promise<void> {
  return editRecord(directory, editor, type, id, (draft) => {
    draft.get(type, id);
    return { isWrittenOff };
  });
}

/** Null ends or cancels it. */
export function setLeave(
  directory: Directory,
  editor: Editor,
  username: string,
  leave: LeaveRecord | null,
): Promise<void> {
  return editRecord(directory, editor, 'user', username, (draft) => {
    const user = draft.get('user', username);
    // One that ran its course was not ended by anyone.
    if (!leave) return user.leave && hasEnded(user.leave, draft.now) ? {} : { leave };
    if (user.isWrittenOff) throw new TidemillError('INVALID_STATE', `The user '${username}' is written off`);
    if (hasEnded(leave, draft.now))
      throw new TidemillError('INVALID_ARGUMENT', 'until must be in the future');
    return { leave };
  });
}
