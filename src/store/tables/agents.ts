// Secrets, and the registry of outside services and of workers' job types.

export interface SecretTable {
  tenant: string;
  name: string;
  /** The value, encrypted. */
  sealed: string;
  /** A JSON list. An empty one allows any host. */
  hosts: string;
  changed_by: string;
  changed_time: number;
}

export interface AgentTable {
  tenant: string;
  name: string;
  /** Rises with each change. */
  revision: number;
  changed_by: string;
  changed_time: number;
  /** JSON: what a list shows, so that it need not read the operations. */
  summary: string;
  /** JSON. It refers to secrets, and holds none. */
  definition: string;
}

export interface JobTypeTable {
  tenant: string;
  type: string;
  published_by: string;
  published_time: number;
  /** JSON. */
  schema: string;
}

export interface AgentTables {
  secret: SecretTable;
  agent: AgentTable;
  job_type: JobTypeTable;
}
