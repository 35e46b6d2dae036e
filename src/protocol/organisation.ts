export interface OrganisationOperations {}
