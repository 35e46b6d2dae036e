// Drafts of models, and the life of their versions.

/** A change to one instance's own copy of its model. */
export type ModelChange =
  | { xml: string }
  | {
      insert: {
        /** The element whose one outgoing flow gets the step, or else the flow itself. */
        after: string;
        id: string;
        name?: string | undefined;
        /** With a job type it is a service task, and else a user task. */
        jobType?: string | undefined;
        assignee?: string | undefined;
        candidateGroups?: string[] | undefined;
      };
    };

export interface VersionOperations {}
