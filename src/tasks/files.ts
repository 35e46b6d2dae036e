// Attached files. The bytes are stored before the history names them, so it never names a file that is not there.
import { createHash, randomUUID } from 'node:crypto';
import { type TaskFile, TidemillError } from '../protocol/index.js';
import type { Store } from '../store/index.js';
import { type Desk, type Errand, markOf } from './desk.js';
import type { Handover } from './handover.js';
import { TASK_LIMITS } from './limits.js';
import type { Pages } from './pages.js';

/** After these the file may be attached all the same. */
const UNKNOWN_OUTCOMES = ['UNAVAILABLE', 'DEADLINE_EXCEEDED'];

const noFile = (key: string, fileId: string): TidemillError =>
  new TidemillError('NOT_FOUND', `User task ${key} has no file ${fileId}`);

function checkRoom(handover: Handover): true {
  if (handover.task.files.length < TASK_LIMITS.filesMax) return true;
  throw handover.refusal(`has ${TASK_LIMITS.filesMax} files, which is the limit`);
}

export class Files {
  constructor(
    private readonly store: Store,
    private readonly desk: Desk,
    private readonly pages: Pages,
  ) {}

  async attach(
    errand: Errand,
    name: string,
    content: Uint8Array,
    isShared: boolean,
  ): Promise<{ fileId: string }> {
    const { principal, key } = errand;
    if (content.length > TASK_LIMITS.fileBytesMax)
      throw new TidemillError(
        'PAYLOAD_TOO_LARGE',
        `A file may have at most ${TASK_LIMITS.fileBytesMax} bytes`,
      );
    // A request that is sent again names the same file.
    const fileId = createHash('sha256')
      .update(`${key}/${markOf(errand) ?? randomUUID()}`)
      .digest('hex')
      .slice(0, 24);
    if (await this.desk.wasDone(errand)) return { fileId };
    // So that nobody without a right to the task can make the store write.
    await this.desk.look(errand, checkRoom);
    await this.store.transaction((db) =>
      db
        .insertInto('task_file')
        .values({ tenant: principal.tenant, id: fileId, task_key: key, content })
        .onConflict((conflict) => conflict.columns(['tenant', 'id']).doNothing())
        .execute(),
    );
    try {
      await this.desk.note(errand, (handover) => {
        checkRoom(handover);
        return { kind: 'attach', fileId, name, size: content.length, isShared };
      });
    } catch (error) {
      if (error instanceof TidemillError && !UNKNOWN_OUTCOMES.includes(error.code))
        await this.erase(errand, fileId);
      throw error;
    }
    return { fileId };
  }

  async read({ principal, key }: Errand, fileId: string): Promise<TaskFile & { content: Uint8Array }> {
    const file = (await this.pages.filesOf(principal, key)).find((other) => other.fileId === fileId);
    const row =
      file &&
      (await this.store.reads
        .selectFrom('task_file')
        .select('content')
        .where('tenant', '=', principal.tenant)
        .where('id', '=', fileId)
        .executeTakeFirst());
    if (!file || !row) throw noFile(key, fileId);
    return { ...file, content: row.content };
  }

  async remove(errand: Errand, fileId: string): Promise<null> {
    await this.desk.note(errand, (handover) => {
      const file = handover.task.files.find((other) => other.fileId === fileId);
      if (!file) throw noFile(errand.key, fileId);
      if (file.username !== handover.username && !handover.manages)
        throw handover.refusal('has that file from someone else', 'FORBIDDEN');
      return { kind: 'detach', fileId };
    });
    await this.erase(errand, fileId);
    return null;
  }

  private async erase({ principal: { tenant }, key }: Errand, fileId: string): Promise<void> {
    await this.store.transaction((db) =>
      db
        .deleteFrom('task_file')
        .where('tenant', '=', tenant)
        .where('id', '=', fileId)
        .where('task_key', '=', key)
        .execute(),
    );
  }
}
