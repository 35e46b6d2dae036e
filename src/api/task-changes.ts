// Changes to a user task as Camunda's clients write them: null leaves a property alone, and '' clears it.
import { z } from 'zod';

export const CHANGESET = z.strictObject({
  dueDate: z.string().nullish(),
  followUpDate: z.string().nullish(),
  candidateGroups: z.array(z.string()).nullish(),
  candidateUsers: z.array(z.string()).nullish(),
  priority: z.int().nullish(),
});

export function changesOf(changeset: object | null | undefined): object {
  const given = Object.entries(changeset ?? {}).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, value === '' ? null : value]));
}
