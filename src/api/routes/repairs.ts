import { callOperation, MIGRATION_PLAN, MODIFICATION } from '../../gateway/index.js';
import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';
import { KEY_PARAMS, NO_CONTENT, noContent, PLAIN_COMMAND } from '../schemas.js';

const tag = 'Repairs';

const CAMUNDA_ROUTES = [
  {
    path: 'migration',
    kind: 'migrate',
    summary: 'Move an instance to another definition',
    body: MIGRATION_PLAN.extend(PLAIN_COMMAND.shape),
  },
  {
    path: 'modification',
    kind: 'modify',
    summary: 'Activate, move or end elements',
    body: MODIFICATION.extend(PLAIN_COMMAND.shape),
  },
] as const;

export function addRepairRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, tag, [
    [
      'POST',
      '/api/process-instances/:key/repairs',
      'repairInstance',
      'Suspend, resume, retry, skip, roll back or change an instance',
    ],
    [
      'POST',
      '/api/process-instances/:key/migration-trial',
      'tryMigration',
      'Try a migration without making it',
    ],
    ['POST', '/api/migration-proposals', 'proposeMigration', 'Propose a mapping between two definitions'],
    ['GET', '/api/pauses', 'getPauses', 'List the paused processes and job types'],
    ['PUT', '/api/pauses/:kind/:name', 'pause', 'Pause a process or a job type'],
    ['DELETE', '/api/pauses/:kind/:name', 'unpause', 'Resume a process or a job type'],
    ['POST', '/api/audit/search', 'searchAudit', 'Search the audit log'],
  ]);
  for (const { path, kind, summary, body: schema } of CAMUNDA_ROUTES) {
    app.post(
      `/v2/process-instances/:key/${path}`,
      { schema: { summary, tags: [tag], params: KEY_PARAMS, body: schema, response: NO_CONTENT } },
      ({ principal, params: { key }, body: { operationReference, ...repair } }, reply) =>
        noContent(
          reply,
          callOperation(context.services, principal, 'repairInstance', { key, repair: { ...repair, kind } }),
        ),
    );
  }
}
