import type { AuditEntry } from '../../protocol/index.js';
import { column, dateColumn } from '../fields.js';
import { type Searchable, searchable } from '../searchable.js';

export const AUDIT: Searchable<AuditEntry> = searchable<AuditEntry>({
  noun: 'audit entry',
  table: 'audit',
  key: 'auditKey',
  age: ['time', 'auditKey'],
  fields: {
    auditKey: { kind: 'key', column: column('key') },
    time: { kind: 'date', column: dateColumn('time') },
    username: { kind: 'text', column: column('username') },
    action: { kind: 'text', column: column('action') },
    subject: { kind: 'text', column: column('subject') },
    details: { kind: 'text', column: column('details') },
    tenantId: { kind: 'text', column: column('tenant') },
  },
});
