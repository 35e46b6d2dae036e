import { createContext, Script } from 'node:vm';

let runner: { readonly context: { work?: () => unknown }; readonly script: Script } | undefined;

/** Throws if the work takes longer, for work whose cost a tenant chooses. Only `vm` can stop running code. */
export function withTimeLimit<T>(timeoutMs: number, work: () => T): T {
  const { context, script } = (runner ??= { context: createContext({}), script: new Script('work()') });
  context.work = work;
  try {
    return script.runInContext(context, { timeout: timeoutMs }) as T;
  } finally {
    context.work = undefined;
  }
}
