// A caller who holds an operation's permission for some processes only. An operation without a limiter refuses them.
import type { Rights } from '../../../access/index.js';
import type { InputOf, OperationName, OutputOf, Permission, Principal } from '../../../protocol/index.js';
import type { Services } from '../operation.js';
import { forbidden, permissionsOf, type Rule } from '../rule.js';

export class Limit {
  readonly tenant: string;
  readonly permissions: readonly Permission[];
  readonly ids: ReadonlySet<string>;

  constructor(
    readonly services: Services,
    readonly principal: Principal,
    readonly rights: Rights,
    readonly rule: Rule,
  ) {
    this.tenant = principal.tenant;
    this.permissions = permissionsOf(rule);
    this.ids = rights.listedFor(this.permissions);
  }

  /** For an id that the caller has named, or may know. */
  check(id: string): void {
    if (!this.ids.has(id)) throw forbidden(this.rule, `'${id.slice(0, 256)}'`);
  }

  /** For an id that was found behind a key, and is not told. */
  checkFound(id: string): void {
    if (!this.ids.has(id)) throw forbidden(this.rule, 'what this key belongs to');
  }

  /** A search's condition on an id, with the limit added. */
  narrow(given: unknown): { $in: string[] } {
    const comparison = (typeof given === 'string' ? { $eq: given } : (given ?? {})) as {
      $in?: string[] | null;
    };
    return { ...comparison, $in: (comparison.$in ?? [...this.ids]).filter((id) => this.ids.has(id)) };
  }
}

/** `input` has passed the operation's schema, but is as it was given: a number in a query is still text. */
export type Limiter<Name extends OperationName> = (
  limit: Limit,
  input: InputOf<Name>,
  run: (input: InputOf<Name>) => Promise<OutputOf<Name>>,
) => Promise<OutputOf<Name>>;

export type Limiters = { readonly [Name in OperationName]?: Limiter<Name> };

type AnyLimiter<Needs> = <Input extends Needs, Output>(
  limit: Limit,
  input: Input,
  run: (input: Input) => Promise<Output>,
) => Promise<Output>;

/** Runs the operation if `check` does not throw. */
export function checking<Needs>(check: (limit: Limit, input: Needs) => unknown): AnyLimiter<Needs> {
  return async (limit, input, run) => {
    await check(limit, input);
    return run(input);
  };
}

/** For an operation that concerns no stored process, or that keeps to the limit by itself. */
export const AS_IT_IS: AnyLimiter<unknown> = (_limit, input, run) => run(input);

export function narrowing(field: string): AnyLimiter<{ filter?: object }> {
  return (limit, input, run) => {
    const filter = (input.filter ?? {}) as Record<string, unknown>;
    return run({ ...input, filter: { ...filter, [field]: limit.narrow(filter[field]) } });
  };
}

/** For a read whose result names its process. */
export async function byResult<Input, Output extends { processDefinitionId: string }>(
  limit: Limit,
  input: Input,
  run: (input: Input) => Promise<Output>,
): Promise<Output> {
  const result = await run(input);
  limit.checkFound(result.processDefinitionId);
  return result;
}

/** For a list that can be asked for one id at a time. */
export async function forEachId<Item>(
  limit: Limit,
  asked: string | undefined,
  list: (id: string) => Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (const id of limit.ids) if (id === (asked ?? id)) items.push(...(await list(id)));
  return items;
}
