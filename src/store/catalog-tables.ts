// What has been deployed.

/** `requirements` is a DMN file, and each decision in it has a row of its own. */
export type DefinitionKind = 'process' | 'requirements' | 'decision' | 'form';

export interface DefinitionTable {
  /** Of two versions of one thing, the later has the larger key. */
  key: number;
  tenant: string;
  kind: DefinitionKind;
  /** As the file names it. Unique with `tenant`, `kind` and `version`. */
  id: string;
  version: number;
  name: string | null;
  version_tag: string | null;
  deployment_key: number;
  deploy_time: number;
  /** A deleted version stays, for the instances and histories that refer to it. */
  deleted_time: number | null;
  has_start_form: number;
  /** For a decision, its file. */
  parent_key: number | null;
  /** A JSON list of the keys that a process is bound to by deployment. */
  bound_keys: string;
  resource_name: string;
  /** SHA-256 of the file's text, in hex. */
  checksum: string;
  /** Empty for a decision. */
  source: string;
}

export interface CatalogTables {
  definition: DefinitionTable;
}
