export interface BatchOperations {}
