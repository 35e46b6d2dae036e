export interface InboxOperations {}
