/** The bytes of an attached file. Its name, and who attached it, are in the instance's history. */
export interface TaskFileTable {
  tenant: string;
  id: string;
  task_key: string;
  content: Uint8Array;
}

export interface InboxTables {
  task_file: TaskFileTable;
}
