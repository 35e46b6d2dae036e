import { z } from 'zod';
import { TidemillError, toVariables } from '../../protocol/index.js';
import { DECISION_DEFINITIONS, DECISION_INSTANCES, describeEvaluation } from '../../search/index.js';
import { contextOf } from './context.js';
import { servingCatalog } from './definitions.js';
import { BY_KEY, KEY, NAME, VARIABLES } from './input.js';
import { operation, type OperationTable, reading, searching } from './operation.js';

export const BY_DECISION_INSTANCE_KEY = z.strictObject({
  key: z.string().regex(/^\d{1,25}-\d{1,9}$/, 'expected the key of an evaluation, a hyphen and a number'),
});

const EVALUATION = z
  .strictObject({
    id: NAME.optional(),
    version: z.int32().min(1).optional(),
    key: KEY.optional(),
    variables: VARIABLES.optional(),
  })
  .refine(
    ({ id, key }) => (id === undefined) !== (key === undefined),
    "it needs either a decision's id or its key",
  );

export const DECISION_OPERATIONS: OperationTable<
  | 'getDecisionDefinition'
  | 'getDecisionXml'
  | 'searchDecisionDefinitions'
  | 'evaluateDecision'
  | 'getDecisionInstance'
  | 'searchDecisionInstances'
> = {
  getDecisionDefinition: reading(DECISION_DEFINITIONS),
  searchDecisionDefinitions: searching(DECISION_DEFINITIONS),
  getDecisionInstance: reading(DECISION_INSTANCES, BY_DECISION_INSTANCE_KEY),
  searchDecisionInstances: searching(DECISION_INSTANCES),
  getDecisionXml: operation(BY_KEY, async ({ catalog }, { tenant }, { key }) => {
    const decision = await catalog.findEvenDeleted(tenant, 'decision', key);
    if (!decision)
      throw new TidemillError('NOT_FOUND', `There is no decision definition with the key ${key}`);
    return catalog.sourceOf(decision);
  }),
  evaluateDecision: operation(
    EVALUATION,
    async (services, { tenant }, { id = '', version, key, variables }) => {
      const decision = await servingCatalog(services).find(
        tenant,
        'decision',
        key === undefined ? { id, version } : { key },
      );
      if (!decision) {
        const name =
          key === undefined ? `'${id}'${version ? ` with version ${version}` : ''}` : `with the key ${key}`;
        throw new TidemillError('NOT_FOUND', `No decision ${name} is deployed`);
      }
      const { clock, runtime } = services.ownership;
      return describeEvaluation(
        decision,
        decision.evaluate(contextOf(toVariables(variables), clock)),
        runtime.takeKey(),
      );
    },
  ),
};
