export interface AlertOperations {}
