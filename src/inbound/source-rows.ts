// Changes to the table of sources. Each is audited, and a repeat changes nothing.
import { randomBytes } from 'node:crypto';
import { type Principal, type SourceDefinition, TidemillError } from '../protocol/index.js';
import { recordAudit, type SourceTable, type Store } from '../store/index.js';
import { SOURCE_LIMITS } from './limits.js';
import { EMPTY_TALLY } from './tally.js';

type Db = Store['reads'];

const findRow = (db: Db, tenant: string, name: string): Promise<SourceTable | undefined> =>
  db
    .selectFrom('source')
    .selectAll()
    .where((row) => row.and({ tenant, name }))
    .executeTakeFirst();

export async function readRow(db: Db, tenant: string, name: string): Promise<SourceTable> {
  const row = await findRow(db, tenant, name);
  if (!row) throw new TidemillError('NOT_FOUND', `There is no source '${name}'`);
  return row;
}

export async function insertRow(
  db: Db,
  principal: Principal,
  definition: SourceDefinition,
  isEnabled: boolean,
): Promise<void> {
  const { tenant } = principal;
  const { name, from } = definition;
  const text = JSON.stringify(definition);
  const known = await findRow(db, tenant, name);
  if (known?.definition === text && known.is_enabled === Number(isEnabled)) return;
  if (known) throw new TidemillError('ALREADY_EXISTS', `A source '${name}' exists already`);
  const others = await db.selectFrom('source').select('id').where('tenant', '=', tenant).execute();
  if (others.length >= SOURCE_LIMITS.sourcesMax)
    throw new TidemillError('INVALID_STATE', `A tenant may have ${SOURCE_LIMITS.sourcesMax} sources`);
  const now = Date.now();
  await db
    .insertInto('source')
    .values({
      // Short enough for the 23 characters that every MQTT broker allows a client id.
      id: randomBytes(7).toString('hex'),
      tenant,
      name,
      token: from.kind === 'webhook' ? randomBytes(24).toString('base64url') : null,
      is_enabled: Number(isEnabled),
      definition: text,
      tally: JSON.stringify(EMPTY_TALLY),
      memory: null,
      creation_time: now,
      update_time: now,
    })
    .execute();
  await recordAudit(db, principal, 'source.create', name, { ...definition, isEnabled });
}

async function setFields(db: Db, { id }: SourceTable, fields: Partial<SourceTable>): Promise<void> {
  await db
    .updateTable('source')
    .set({ ...fields, update_time: Date.now() })
    .where('id', '=', id)
    .execute();
}

/** What a listener remembers holds for one cluster only. */
const placeOf = ({ from }: SourceDefinition): string => (from.kind === 'kafka' ? from.servers.join() : '');

export async function updateRow(db: Db, principal: Principal, definition: SourceDefinition): Promise<void> {
  const row = await readRow(db, principal.tenant, definition.name);
  const earlier = JSON.parse(row.definition) as SourceDefinition;
  if (earlier.from.kind !== definition.from.kind)
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `The source's kind is ${earlier.from.kind}, and cannot change`,
    );
  const text = JSON.stringify(definition);
  if (text === row.definition) return;
  await setFields(db, row, {
    definition: text,
    ...(placeOf(earlier) !== placeOf(definition) && { memory: null }),
  });
  await recordAudit(db, principal, 'source.update', row.name, definition);
}

export async function switchRow(
  db: Db,
  principal: Principal,
  name: string,
  isEnabled: boolean,
): Promise<void> {
  const row = await readRow(db, principal.tenant, name);
  if (row.is_enabled === Number(isEnabled)) return;
  await setFields(db, row, { is_enabled: Number(isEnabled) });
  await recordAudit(db, principal, isEnabled ? 'source.enable' : 'source.disable', name);
}

export async function deleteRow(db: Db, principal: Principal, name: string): Promise<boolean> {
  const row = await findRow(db, principal.tenant, name);
  if (!row) return false;
  await db.deleteFrom('source').where('id', '=', row.id).execute();
  await db.deleteFrom('source_rejection').where('source_id', '=', row.id).execute();
  await recordAudit(db, principal, 'source.delete', name);
  return true;
}
