import type { Request } from './request.js';

/**
 * Open requests by id. A `Map` that gains and loses a hundred thousand entries a second keeps rebuilding its
 * table, so ids are chosen to land on free slots of a ring instead. They still only rise.
 */
export class RequestTable {
  private slots: (Request | undefined)[] = new Array<undefined>(64).fill(undefined);
  private size = 0;
  private lastId = 0;

  nextId(): number {
    do this.lastId++;
    while (this.slots[this.lastId & (this.slots.length - 1)]);
    return this.lastId;
  }

  add(request: Request): void {
    if (2 * ++this.size > this.slots.length) this.grow();
    request.id = this.nextId();
    this.slots[request.id & (this.slots.length - 1)] = request;
  }

  get(id: number): Request | undefined {
    const request = this.slots[id & (this.slots.length - 1)];
    return request?.id === id ? request : undefined;
  }

  delete({ id }: Request): void {
    if (!this.get(id)) return;
    this.slots[id & (this.slots.length - 1)] = undefined;
    this.size--;
  }

  /** Oldest first. */
  all(): Request[] {
    return this.slots.filter((request) => request !== undefined).sort((a, b) => a.id - b.id);
  }

  private grow(): void {
    const slots = new Array<Request | undefined>(2 * this.slots.length).fill(undefined);
    for (const request of this.slots) if (request) slots[request.id & (slots.length - 1)] = request;
    this.slots = slots;
  }
}
