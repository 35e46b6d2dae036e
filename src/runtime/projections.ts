// What one checkpoint's histories add to the usage and to the feed. They share its transaction, so each counts once.
import { type Instance, periodOf, takeUsage } from '../engine/index.js';
import type { Checkpoint, UsageTable } from '../store/index.js';

export class Projections {
  private readonly usage = new Map<string, UsageTable>();
  private readonly chunks = new Map<string, number[]>();
  private latest: UsageTable | undefined;

  constructor(
    private readonly partition: number,
    private readonly sequence: number,
  ) {}

  add(instance: Instance, chunk: number, bytes: number): void {
    const { tenant, process } = instance.root.definition;
    for (const { processId, period, starts, tasks, workMs } of takeUsage(instance)) {
      const row = this.rowOf(tenant, period, processId);
      row.started += starts;
      row.tasks += tasks;
      row.work_ms += workMs;
    }
    const row = this.rowOf(tenant, periodOf(instance.time), process.id);
    row.bytes += bytes;
    if (instance.state !== 'ACTIVE') row.ended++;
    if (!this.chunks.get(tenant)?.push(instance.id, chunk)) this.chunks.set(tenant, [instance.id, chunk]);
  }

  rows(): Pick<Checkpoint, 'usage' | 'feed'> {
    const { partition: partition_id, sequence } = this;
    const feed = [...this.chunks].map(([tenant, numbers]) => {
      const chunks = Buffer.allocUnsafe(numbers.length * 8);
      numbers.forEach((number, index) => chunks.writeDoubleLE(number, index * 8));
      return { tenant, partition_id, sequence, time: Date.now(), chunks };
    });
    return { usage: [...this.usage.values()], feed };
  }

  private rowOf(tenant: string, period: number, process_id: string): UsageTable {
    const { latest } = this;
    if (latest?.period === period && latest.process_id === process_id && latest.tenant === tenant)
      return latest;
    const text = `${tenant}\0${period}\0${process_id}`;
    const row = this.usage.get(text) ?? {
      tenant,
      period,
      process_id,
      partition_id: this.partition,
      started: 0,
      ended: 0,
      tasks: 0,
      work_ms: 0,
      bytes: 0,
    };
    this.usage.set(text, row);
    return (this.latest = row);
  }
}
