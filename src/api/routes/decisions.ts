import { z } from 'zod';
import {
  BY_DECISION_INSTANCE_KEY,
  callOperation,
  checkTenant,
  KEY,
  NAME,
  VARIABLES,
} from '../../gateway/index.js';
import type { DecisionResult } from '../../protocol/index.js';
import { DECISION_DEFINITIONS, DECISION_INSTANCES } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes } from '../plain-routes.js';
import { TENANT, texts } from '../schemas.js';

const tags = ['Decisions'];

const OF_DECISION = texts(
  'decisionDefinitionId',
  'decisionDefinitionKey',
  'decisionDefinitionName',
  'tenantId',
  'output',
).extend({ decisionDefinitionVersion: z.int() });
const RULE = z.object({ ruleId: z.string(), ruleIndex: z.int() });

const RESULT = OF_DECISION.extend({
  ...texts(
    'decisionEvaluationKey',
    'decisionInstanceKey',
    'decisionRequirementsId',
    'decisionRequirementsKey',
  ).shape,
  failedDecisionDefinitionId: z.string().nullable(),
  failureMessage: z.string().nullable(),
  evaluatedDecisions: z.array(
    OF_DECISION.extend({
      ...texts('decisionEvaluationInstanceKey', 'decisionDefinitionType').shape,
      evaluatedInputs: z.array(texts('inputId', 'inputName', 'inputValue')),
      matchedRules: z.array(
        RULE.extend({
          evaluatedOutputs: z.array(RULE.extend(texts('outputId', 'outputName', 'outputValue').shape)),
        }),
      ),
    }),
  ),
}) satisfies z.ZodType<DecisionResult>;

export function addDecisionRoutes(app: App, context: Context): void {
  addPlainRoutes(app, context, {
    path: '/v2/decision-definitions',
    tags,
    resource: DECISION_DEFINITIONS,
    search: 'searchDecisionDefinitions',
    read: 'getDecisionDefinition',
    xml: 'getDecisionXml',
  });
  addPlainRoutes(app, context, {
    path: '/v2/decision-instances',
    tags,
    resource: DECISION_INSTANCES,
    search: 'searchDecisionInstances',
    read: 'getDecisionInstance',
    params: BY_DECISION_INSTANCE_KEY,
  });

  app.post(
    '/v2/decision-definitions/evaluation',
    {
      schema: {
        summary: 'Evaluate a decision',
        tags,
        body: z.strictObject({
          decisionDefinitionId: NAME.nullish(),
          decisionDefinitionKey: KEY.nullish(),
          variables: VARIABLES.optional(),
          tenantId: TENANT,
        }),
        response: { 200: RESULT },
      },
    },
    ({ principal, body }) => {
      checkTenant(principal.tenant, body.tenantId);
      const choice = {
        id: body.decisionDefinitionId ?? undefined,
        key: body.decisionDefinitionKey ?? undefined,
      };
      return callOperation(context.services, principal, 'evaluateDecision', {
        ...choice,
        variables: body.variables,
      });
    },
  );
}
