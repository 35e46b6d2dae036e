export interface SourceOperations {}
