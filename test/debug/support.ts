import { stringifyJson } from '../../src/protocol/index.js';
import { NOW, engineWith } from '../support/kit.js';

/** A session on these models, none of which is deployed. */
export async function debug(models, source = {}, ...deployed) {
  const engine = await engineWith(...deployed);
  const resources = [models].flat().map((model) => model.build?.() ?? model);
  return { engine, session: await engine.mill.debug({ resources, now: NOW, ...source }) };
}

export const stoppedAt = (view) =>
  view.tokens.filter(({ stopped }) => stopped).map(({ elementId }) => elementId);
export const jobsAt = (view) => view.jobs.map(({ elementId }) => elementId);
export const variablesOf = (view) => view.scopes[0].variables;
export const pathOf = (history) =>
  history.filter(({ type }) => type === 'ElementCompleted').map(({ elementId }) => elementId);

/** Checks that the call is refused and that the session is as it was. */
export async function refusal(session, call) {
  const before = stringifyJson([await session.refresh(), await session.getHistory()]);
  const error = await call().then(
    () => new Error('It was not refused'),
    (reason) => reason,
  );
  if (stringifyJson([await session.refresh(), await session.getHistory()]) !== before)
    throw new Error(`The session has changed: ${error.message}`);
  return `${error.code}: ${error.message}`;
}
