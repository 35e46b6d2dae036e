export interface AccessOperations {}
