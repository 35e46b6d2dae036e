export interface AgentOperations {}
