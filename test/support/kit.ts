import { onTestFinished } from 'vitest';
import { createTestEngine } from '../../src/testing/index.js';

export { defineProcess } from '../../src/builder/index.js';

export const NOW = '2030-01-01T00:00:00.000Z';

/** A test engine with these files, or unfinished builders, deployed. It fails the test if it logs an error. */
export async function engineWith(...models) {
  const errors = [];
  const ignore = () => {};
  const logger = {
    debug: ignore,
    info: ignore,
    warn: ignore,
    error: (fields, message) => errors.push(fields.err ?? message),
  };
  const engine = await createTestEngine({
    deploy: models.map((model) => model.build?.() ?? model),
    now: NOW,
    logger,
  });
  onTestFinished(async () => {
    await engine.close();
    if (errors.length > 0) throw errors[0];
  });
  return engine;
}

/** Starts the first model, which must have the id `p`. */
export async function run(model, variables = {}, ...others) {
  const engine = await engineWith(model, ...others);
  return { engine, instance: await engine.start('p', variables) };
}

/** Steps for a path: service tasks whose ids are their job types. */
export const jobs =
  (...ids) =>
  (path) =>
    ids.reduce((rest, id) => rest.serviceTask(id, { type: id }), path);
export const jobsThenEnd =
  (...ids) =>
  (path) =>
    jobs(...ids)(path).end();
export const job = (type, more = {}) => ({ type, ...more });

export const timesPassed = async (instance, id) =>
  (await instance.path()).filter((other) => other === id).length;
export const waitsOf = async (instance, kind) =>
  (await instance.waits()).filter((wait) => wait.kind === kind);
