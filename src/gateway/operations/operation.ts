import type { z } from 'zod';
import type { Catalog } from '../../catalog/index.js';
import type { Logger, OperationName, OutputOf } from '../../protocol/index.js';
import { replied, type Ownership, type Reply } from '../../runtime/index.js';
import type { Search } from '../../search/index.js';
import { parseInput } from './input.js';

/** Who is calling. */
export interface Principal {
  readonly username: string;
  readonly tenant: string;
}

export interface Services {
  readonly ownership: Ownership;
  readonly catalog: Catalog;
  readonly search: Search;
  readonly logger: Logger;
}

export type Operation<Output> = (services: Services, principal: Principal, input: unknown) => Promise<Output>;

export type OperationTable<Names extends OperationName> = {
  readonly [Name in Names]: Operation<OutputOf<Name>>;
};

/** An operation that runs only on input which fits its schema. */
export function operation<Input, Output>(
  schema: z.ZodType<Input>,
  run: (services: Services, principal: Principal, input: Input) => Promise<Output>,
): Operation<Output> {
  return async (services, principal, input) => run(services, principal, parseInput(schema, input));
}

/** Waits for the commit of a command that has no result. */
export async function committed(command: (reply: Reply<undefined>) => void): Promise<null> {
  await replied(command);
  return null;
}
