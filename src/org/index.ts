export { type ChangeGuard, Directory, type DirectoryParts, type NewMember } from './directory.js';
export { type Editor, editRecord, setLeave, setWrittenOff } from './edits.js';
export * from './fields.js';
export { ORG_LIMITS } from './limits.js';
export { findUsers, lookUpUsers, treeOf } from './queries.js';
export { byId, type Patch, type Records } from './records.js';
export type { Member } from './structure.js';
export { groupView, positionView, unitView, userView } from './views.js';
export { readWorkHistory } from './work-history.js';
