/** All that can be read of a secret. */
export interface Secret {
  name: string;
  /** Where a call that carries it may go. Empty for anywhere. */
  hosts: string[];
  /** False if it was encrypted with another key than the server has. */
  isReadable: boolean;
  changedBy: string;
  changedDate: string;
}

export interface AgentOperations {
  getSecrets(input: object): Secret[];
  setSecret(input: { name: string; value: string; hosts?: string[] | undefined }): Secret;
  deleteSecret(input: { name: string }): { wasDeleted: boolean };
}
