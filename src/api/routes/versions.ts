import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addVersionRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Drafts', [
    ['GET', '/api/drafts', 'getDrafts', 'List the drafts'],
    ['POST', '/api/drafts', 'createDraft', 'Create a draft from nothing, a file or a version'],
    ['GET', '/api/drafts/:key', 'getDraft', 'Read a draft'],
    ['PATCH', '/api/drafts/:key', 'saveDraft', 'Save or rename a draft'],
    ['DELETE', '/api/drafts/:key', 'deleteDraft', 'Delete a draft'],
    ['POST', '/api/drafts/:key/lock', 'lockDraft', 'Lock a draft for editing, or renew the lock'],
    ['POST', '/api/drafts/:key/unlock', 'unlockDraft', 'Unlock a draft'],
    ['POST', '/api/drafts/:key/check', 'checkDraft', 'Check a draft'],
    ['POST', '/api/drafts/:key/versions', 'saveVersion', 'Save a draft as a version'],
    ['POST', '/api/drafts/:key/release', 'releaseDraft', 'Save a draft as a version and release it'],
  ]);
  addOperationRoutes(app, context, 'Versions', [
    ['GET', '/api/versions', 'getVersions', 'List versions, newest first'],
    ['GET', '/api/versions/:key', 'getVersion', 'Read a version with its findings'],
    ['GET', '/api/versions/:key/file', 'getVersionFile', "Read a version's file"],
    ['POST', '/api/versions/:key/check', 'checkVersion', 'Check a version again, and keep the findings'],
    ['POST', '/api/versions/:key/release', 'releaseVersion', 'Release a saved or recalled version'],
    ['POST', '/api/versions/:key/recall', 'recallVersion', 'Recall a version'],
    ['POST', '/api/comparisons', 'compareModels', 'Compare two versions or drafts'],
  ]);
}
