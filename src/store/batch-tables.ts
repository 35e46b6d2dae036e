export interface BatchTables {}
