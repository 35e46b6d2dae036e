export { TAG, TAG_RULE, TAGS_MAX } from './checks.js';
export { embed } from './embed.js';
export * from './operations/index.js';
export { Sessions } from './sessions.js';
export { serveSocket } from './socket.js';
