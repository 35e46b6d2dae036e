// What has been deployed.

export interface DefinitionTable {
  key: number;
  tenant: string;
  /** Unique with `tenant` and `version`. */
  process_id: string;
  version: number;
  name: string | null;
  version_tag: string | null;
  deployment_key: number;
  deploy_time: number;
  resource_name: string;
  /** SHA-256 of `source`, in hex. */
  checksum: string;
  source: string;
}

export interface CatalogTables {
  definition: DefinitionTable;
}
