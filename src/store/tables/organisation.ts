/** A unit, position, group or user. They are only ever read all at once, into memory. */
export interface OrgRecordTable {
  tenant: string;
  type: string;
  id: string;
  /** JSON. */
  body: string;
}

/** Rises with each change, so that a node can tell whether its copy is current. */
export interface OrgRevisionTable {
  tenant: string;
  revision: number;
}

export interface WorkHistoryTable {
  tenant: string;
  username: string;
  revision: number;
  /** JSON: what one change meant for this user. */
  events: string;
}

export interface OrganisationTables {
  org_record: OrgRecordTable;
  org_revision: OrgRevisionTable;
  work_history: WorkHistoryTable;
}
