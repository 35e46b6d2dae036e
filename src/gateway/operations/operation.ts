import type { z } from 'zod';
import type { Catalog } from '../../catalog/index.js';
import type { Logger, OperationName, OutputOf, SearchResult } from '../../protocol/index.js';
import { type Ownership, replied, type Reply, type RequestId } from '../../runtime/index.js';
import type { Search, Searchable } from '../../search/index.js';
import { BY_KEY, parseInput, withinTenant } from './input.js';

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
  /** Whether callers may pin the clock. */
  readonly clockControl?: boolean | undefined;
}

/** `requestId` comes from a client that sends a call again when its answer is lost. */
export type Operation<Output, Input = unknown> = (
  services: Services,
  principal: Principal,
  input: Input,
  requestId?: RequestId,
) => Promise<Output>;

export type OperationTable<Names extends OperationName> = {
  readonly [Name in Names]: Operation<OutputOf<Name>>;
};

/** An operation that runs only on input which fits its schema. */
export function operation<Input, Output>(
  schema: z.ZodType<Input>,
  run: Operation<Output, Input>,
): Operation<Output> {
  return async (services, principal, input, requestId) =>
    run(services, principal, parseInput(schema, input), requestId);
}

export function reading<Item extends object>(resource: Searchable<Item>, input = BY_KEY): Operation<Item> {
  return operation(input, ({ search }, { tenant }, { key }) => search.get(resource, tenant, key));
}

export function searching<Item extends object>(resource: Searchable<Item>): Operation<SearchResult<Item>> {
  return async ({ search }, { tenant }, input) =>
    search.find(resource, tenant, withinTenant(tenant, parseInput(resource.querySchema, input)));
}

/** Waits for the commit of a command that has no result. */
export async function committed(command: (reply: Reply<undefined>) => void): Promise<null> {
  await replied(command);
  return null;
}
