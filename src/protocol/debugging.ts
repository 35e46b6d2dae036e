export interface DebugOperations {}
