// Turns a partition's memory into a checkpoint.
import { ByteWriter, type Incident, type Instance, Job, nextDueAt, writeSnapshot } from '../engine/index.js';
import {
  type Checkpoint,
  type IncidentTable,
  INSTANCE_STATES,
  type InstanceTable,
  type InstanceWrite,
} from '../store/index.js';
import { Journal, PARTITION_OWNER } from './journal.js';
import { NOTE_CODEC } from './notes.js';
import type { Partition } from './partition.js';
import type { Resident } from './resident.js';
import { CHUNK_COST } from './restore.js';

/** Below this cost, folding the history is as quick as reading a snapshot. */
const SNAPSHOT_COST_MIN = 32 * 1024;
const NO_WAITS: InstanceWrite['waits'] = [];

export interface Capture {
  readonly partition: Partition;
  readonly checkpoint: Checkpoint;
  readonly written: readonly Resident[];
}

function rowOf(instance: Instance): InstanceTable {
  const { definition } = instance.root;
  const active = instance.state === 'ACTIVE';
  const wakeAt = active ? nextDueAt(instance) : Infinity;
  return {
    id: instance.id,
    tenant: definition.tenant,
    process_id: definition.process.id,
    definition_key: definition.key,
    state: INSTANCE_STATES.indexOf(instance.state),
    has_incident: instance.incidentCount > 0 ? 1 : 0,
    start_time: instance.startTime,
    end_time: active ? null : instance.time,
    wake_at: wakeAt === Infinity ? null : wakeAt,
    business_id: instance.businessId ?? null,
    tags: instance.tags ? JSON.stringify(instance.tags) : null,
  };
}

function waitsOf(instance: Instance): InstanceWrite['waits'] {
  if (instance.state !== 'ACTIVE') return NO_WAITS;
  const types = new Set<string>();
  const holders = new Set<string>();
  for (const item of instance.items.values()) {
    if (!(item instanceof Job)) continue;
    if (item.state === 'ready') types.add(item.type);
    else if (item.state === 'leased' && item.holder !== '') holders.add(item.holder);
  }
  return [
    ...[...types].map((name) => ({ kind: 'job' as const, name })),
    ...[...holders].map((name) => ({ kind: 'lease' as const, name })),
  ];
}

function incidentRowOf(instance: Instance, incident: Incident): IncidentTable {
  const { token, jobId } = incident;
  return {
    key: instance.keyOf(incident.id),
    tenant: token.definition.tenant,
    instance_id: instance.id,
    process_id: token.definition.process.id,
    definition_key: token.definition.key,
    element_id: token.element.id,
    element_key: instance.keyOf(token.id),
    job_key: jobId === undefined ? null : instance.keyOf(jobId),
    error_type: incident.errorType,
    message: incident.message,
    creation_time: incident.creationTime,
    resolution_time: incident.resolutionTime ?? null,
  };
}

/** Waiting until the history since the last snapshot outweighs it keeps the cost per event constant. */
function snapshotIfDue(resident: Resident): Uint8Array | undefined {
  if (resident.instance.state !== 'ACTIVE') return undefined;
  if (resident.replayCost < Math.max(SNAPSHOT_COST_MIN, 2 * resident.snapshotBytes)) return undefined;
  const snapshot = writeSnapshot(resident.instance);
  resident.snapshotBytes = snapshot.length;
  resident.replayCost = 0;
  return snapshot;
}

/**
 * The partition's journal must be sealed. A running instance touched after `carryAfter` will probably end
 * soon, so it is passed over once: its records are kept in the checkpoint's state, and it needs no index rows.
 */
export function capture(partition: Partition, carryAfter: number): Capture {
  const { journal: old, unwritten } = partition;
  const journal = (partition.journal = new Journal());
  partition.unwritten = [];
  const notesOffset = journal.open(PARTITION_OWNER);
  for (const note of partition.lastingNotes()) NOTE_CODEC.write(journal.writer, note);
  journal.close(PARTITION_OWNER, notesOffset);

  const histories = new ByteWriter(old.writer.length);
  const written: Resident[] = [];
  const instances: InstanceWrite[] = [];
  const incidents: IncidentTable[] = [];
  const keyBlocks: Checkpoint['keyBlocks'][number][] = [];
  for (const resident of unwritten) {
    const { instance, records } = resident;
    resident.records = [];
    resident.carried = !resident.carried && instance.state === 'ACTIVE' && resident.touchedAt > carryAfter;
    if (resident.carried) {
      const offset = journal.open(instance.id);
      old.copyEvents(records, journal.writer);
      journal.close(instance.id, offset);
      resident.addRecord(offset);
      continue;
    }
    const start = histories.length;
    old.copyEvents(records, histories);
    const history = (resident.writing = histories.view(start));
    resident.replayCost += history.length + CHUNK_COST;
    written.push(resident);
    instances.push({
      row: rowOf(instance),
      chunk: resident.chunkCount,
      history,
      snapshot: snapshotIfDue(resident),
      waits: waitsOf(instance),
    });
    if (resident.changedIncidents) {
      for (const incident of new Set(resident.changedIncidents))
        incidents.push(incidentRowOf(instance, incident));
      resident.changedIncidents = undefined;
    }
    for (const block of instance.blocks?.slice(resident.storedBlockCount) ?? []) {
      keyBlocks.push({ block, instanceId: instance.id });
      resident.storedBlockCount++;
    }
  }

  const { claim, position } = partition;
  const startKeys = [...partition.startKeys.values()];
  const checkpoint = {
    ...claim,
    position,
    state: journal.seal(),
    instances,
    incidents,
    startKeys,
    keyBlocks,
  };
  return { partition, checkpoint, written };
}
