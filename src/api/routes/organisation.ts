import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addOrganisationRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Organisation', [
    ['GET', '/api/users', 'getUsers', 'List or search users'],
    ['GET', '/api/user-names', 'lookUpUsers', 'Look up colleagues by name'],
    ['GET', '/api/users/:username', 'getUser', 'Get a user'],
    ['PUT', '/api/users/:username', 'saveUser', 'Create or change a user'],
    ['DELETE', '/api/users/:username', 'writeOffUser', 'Write off a user'],
    ['POST', '/api/users/:username/reinstatement', 'reinstateUser', 'Reinstate a user'],
    ['PUT', '/api/users/:username/leave', 'setLeave', 'Set a leave and a deputy'],
    ['DELETE', '/api/users/:username/leave', 'endLeave', 'End or cancel a leave'],
    ['GET', '/api/users/:username/work-history', 'getWorkHistory', 'List joins, moves and leaves'],
    ['GET', '/api/units', 'getUnits', 'List units'],
    ['GET', '/api/units/:id', 'getUnit', 'Get a unit'],
    ['PUT', '/api/units/:id', 'saveUnit', 'Create or change a unit'],
    ['DELETE', '/api/units/:id', 'writeOffUnit', 'Write off a unit'],
    ['POST', '/api/units/:id/reinstatement', 'reinstateUnit', 'Reinstate a unit'],
    ['GET', '/api/positions', 'getPositions', 'List positions'],
    ['GET', '/api/positions/:id', 'getPosition', 'Get a position'],
    ['PUT', '/api/positions/:id', 'savePosition', 'Create or change a position'],
    ['DELETE', '/api/positions/:id', 'writeOffPosition', 'Write off a position'],
    ['POST', '/api/positions/:id/reinstatement', 'reinstatePosition', 'Reinstate a position'],
    ['GET', '/api/groups', 'getGroups', 'List groups'],
    ['GET', '/api/groups/:id', 'getGroup', 'Get a group'],
    ['PUT', '/api/groups/:id', 'saveGroup', 'Create or change a group'],
    ['DELETE', '/api/groups/:id', 'writeOffGroup', 'Write off a group'],
    ['POST', '/api/groups/:id/reinstatement', 'reinstateGroup', 'Reinstate a group'],
    ['GET', '/api/organisation/tree', 'getOrganisationTree', 'Get the tree of units and positions'],
    ['POST', '/api/organisation/import', 'importOrganisation', 'Import a CSV or JSON file, or preview that'],
    ['GET', '/api/organisation/export', 'exportOrganisation', 'Export as CSV or JSON'],
  ]);
}
