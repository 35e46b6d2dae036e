// What people do to one task. Whether they may is decided inside the engine's command, on the state that it changes.
import { type TaskChange, type TaskNote, type TaskRequest, UserTask, idOfKey } from '../engine/index.js';
import { type FormProblem, type Principal, TidemillError, type Variables } from '../protocol/index.js';
import { replied, type RequestId } from '../runtime/index.js';
import { judgeSubmission, refuseProblems } from './forms/submissions.js';
import { Handover } from './handover.js';
import { TASK_LIMITS } from './limits.js';
import type { People, TasksParts } from './parts.js';
import { notFound } from './viewer.js';

/** Who asks, for which task. */
export interface Errand {
  readonly principal: Principal;
  readonly key: string;
  readonly requestId?: RequestId | undefined;
  /** What listeners and the history are told, in place of the kind of change. */
  readonly action?: string | undefined;
  readonly comment?: string | undefined;
}

export const markOf = ({ requestId }: Errand): string | undefined =>
  requestId && `${requestId.client}${requestId.sequence}`;

function checkRoomForComment(handover: Handover): void {
  if (handover.task.commentCount >= TASK_LIMITS.commentsMax)
    throw handover.refusal(`has ${TASK_LIMITS.commentsMax} comments, which is the limit`);
}

export class Desk {
  constructor(
    private readonly parts: TasksParts,
    private readonly people: People,
  ) {}

  /** Resolves once the task's listeners have agreed, and the change is on disk. */
  change(errand: Errand, decide: (handover: Handover, now: number) => TaskChange): Promise<null> {
    const { action, comment } = errand;
    return this.send(errand, false, (handover, now) => {
      const change = decide(handover, now);
      if (comment !== undefined) checkRoomForComment(handover);
      return { ...change, action: action ?? change.action, comment };
    });
  }

  note(errand: Errand, decide: (handover: Handover) => TaskNote): Promise<null> {
    return this.send(errand, true, (handover) => {
      handover.checkSeen();
      return decide(handover);
    });
  }

  comment(errand: Errand, text: string, isShared: boolean): Promise<null> {
    return this.note(errand, (handover) => {
      checkRoomForComment(handover);
      return { kind: 'comment', text, isShared };
    });
  }

  /** With `trustsManagers`, a caller who manages the task is not held to its form, as Camunda holds nobody. */
  async complete(errand: Errand, variables: Variables, trustsManagers: boolean): Promise<null> {
    if (!trustsManagers || !this.people.viewerOf(errand.principal).manages()) await this.loadForm(errand);
    return this.change(errand, (handover, now) => {
      handover.checkMayComplete();
      if (trustsManagers && handover.manages) return { kind: 'complete', variables };
      const judged = judgeSubmission(this.parts.catalog, handover, variables, now);
      refuseProblems(judged.problems);
      return { kind: 'complete', variables: judged.variables };
    });
  }

  async checkForm(errand: Errand, variables: Variables): Promise<FormProblem[]> {
    const { catalog, ownership } = this.parts;
    await this.loadForm(errand);
    return this.look(
      errand,
      (handover) => judgeSubmission(catalog, handover, variables, ownership.clock.now()).problems,
    );
  }

  /** Reads an open task that the caller sees. */
  async look<T extends object | boolean>(errand: Errand, read: (handover: Handover) => T): Promise<T> {
    const found = await this.inspect(errand, (task) => {
      const handover = new Handover(this.people.viewerOf(errand.principal), errand.key, task);
      handover.checkSeen();
      return read(handover);
    });
    if (found === undefined) throw notFound(errand.key);
    return found;
  }

  async wasDone(errand: Errand): Promise<boolean> {
    const mark = markOf(errand);
    if (mark === undefined) return false;
    const { runtime } = this.parts.ownership;
    return (
      (await runtime.inspect(errand.principal.tenant, errand.key, ({ requests }) =>
        requests?.includes(mark),
      )) ?? false
    );
  }

  private inspect<T>({ principal, key }: Errand, read: (task: UserTask) => T): Promise<T | undefined> {
    return this.parts.ownership.runtime.inspect(principal.tenant, key, (instance) => {
      const task = instance.items.get(idOfKey(instance, key) ?? -1);
      return task instanceof UserTask ? read(task) : undefined;
    });
  }

  /** A command cannot wait for the store. A task keeps its form for life, so this cannot go stale. */
  private async loadForm(errand: Errand): Promise<void> {
    const formKey = await this.inspect(errand, (task) => task.formKey);
    if (formKey !== undefined) await this.parts.catalog.load([formKey]);
  }

  private async send(
    errand: Errand,
    isNote: boolean,
    decide: (handover: Handover, now: number) => TaskChange | TaskNote,
  ): Promise<null> {
    const { principal, key } = errand;
    const command: TaskRequest = {
      kind: 'request',
      username: principal.username,
      request: markOf(errand),
      isNote,
      decide: (task, now) => decide(new Handover(this.people.viewerOf(principal), key, task), now),
    };
    try {
      await replied<undefined>((reply) =>
        this.parts.ownership.runtime.commandUserTask(principal.tenant, key, command, reply),
      );
    } catch (error) {
      // The first copy of this request may have ended the task.
      const isGone = error instanceof TidemillError && error.code === 'NOT_FOUND';
      if (!isGone || !(await this.wasDone(errand))) throw error;
    }
    return null;
  }
}
