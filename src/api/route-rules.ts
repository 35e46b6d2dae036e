// Every route's rule. A route that has none, here or in its `config`, refuses everybody.
import { isLimitable, type Rule, RULES } from '../gateway/index.js';
import type { OperationName, Permission } from '../protocol/index.js';
import type { App } from './context.js';

/** A rule, or the operation that the handler calls, or a permission whose limits the handler sees to itself. */
export type RouteRule = Rule | OperationName | { readonly limitedByHandler: Permission };

export interface Gate {
  readonly rule: Rule;
  /** Whether a caller gets in who holds the permission for some processes only. */
  readonly admitsLimited: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    rule?: RouteRule;
    /** Worked out from the others when the route is added. */
    gate?: Gate | undefined;
  }
}

const WORKER = { limitedByHandler: 'jobs.work' } as const;

/** Of the routes that are written by hand. */
const ROUTE_RULES: Readonly<Record<string, RouteRule>> = {
  'GET /api/openapi.json': 'signed-in',
  'GET /api/socket': 'signed-in',
  'GET /v2/topology': 'signed-in',
  'GET /v2/authentication/me': 'signed-in',
  'GET /metrics': 'server.operate',
  'PUT /v2/clock': 'setClock',
  'POST /v2/clock/reset': 'setClock',

  'POST /v2/deployments': 'deploy',
  'POST /v2/resources/:key/deletion': 'deleteResource',
  'GET /v2/process-definitions/:key/form': 'getStartForm',
  'POST /v2/decision-definitions/evaluation': 'evaluateDecision',

  'POST /v2/process-instances': { limitedByHandler: 'instances.start' },
  'GET /api/process-instances/:key/history': 'getHistory',
  'GET /api/process-instances/:key/waits': 'getWaits',
  'GET /v2/process-instances/:key/sequence-flows': 'getSequenceFlows',
  'POST /v2/process-instances/:key/incidents/search': { limitedByHandler: 'instances.read' },
  'POST /v2/process-instances/:key/cancellation': 'cancelInstance',
  'POST /v2/process-instances/:key/migration': 'repairInstance',
  'POST /v2/process-instances/:key/modification': 'repairInstance',
  'POST /v2/element-instances/ad-hoc-activities/:key/activation': 'activateAdHoc',
  'POST /v2/incidents/:key/resolution': 'resolveIncident',
  'POST /v2/variables/search': 'searchVariables',
  'GET /v2/variables/:key': 'getVariable',
  'PUT /v2/element-instances/:key/variables': 'setVariables',

  'POST /v2/jobs/activation': WORKER,
  'POST /v2/jobs/:key/completion': WORKER,
  'POST /v2/jobs/:key/failure': WORKER,
  'POST /v2/jobs/:key/error': WORKER,
  'PATCH /v2/jobs/:key': 'updateJob',

  'POST /v2/messages/publication': 'publishMessage',
  'POST /v2/messages/correlation': 'correlateMessage',
  'POST /v2/signals/broadcast': 'broadcastSignal',
  'POST /v2/conditionals/evaluation': 'evaluateConditions',

  'POST /v2/user-tasks/:key/assignment': 'assignUserTask',
  'DELETE /v2/user-tasks/:key/assignee': 'unassignUserTask',
  'PATCH /v2/user-tasks/:key': 'updateUserTask',
  'POST /v2/user-tasks/:key/completion': 'completeUserTask',
  'GET /v2/user-tasks/:key/form': 'getUserTaskForm',
  'POST /v2/user-tasks/:key/variables/search': 'searchUserTaskVariables',
  'POST /v2/user-tasks/:key/effective-variables/search': 'searchUserTaskVariables',
};

const isOperation = (rule: RouteRule): rule is OperationName =>
  typeof rule === 'string' && Object.hasOwn(RULES, rule);

function gateOf(rule: RouteRule): Gate {
  if (isOperation(rule)) return { rule: RULES[rule], admitsLimited: isLimitable(rule) };
  if (typeof rule === 'object' && 'limitedByHandler' in rule)
    return { rule: rule.limitedByHandler, admitsLimited: true };
  return { rule, admitsLimited: false };
}

/** For the routes that are added after it. */
export function gateRoutes(app: App): void {
  app.addHook('onRoute', (route) => {
    const method = route.method === 'HEAD' ? 'GET' : String(route.method);
    const rule = route.config?.rule ?? route.config?.operation ?? ROUTE_RULES[`${method} ${route.url}`];
    route.config = { ...route.config, gate: rule && gateOf(rule) };
  });
}
