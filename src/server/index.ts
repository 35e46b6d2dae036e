export { type Node, type NodeOptions, openNode } from './node.js';
export { setPassword } from './password.js';
export { type Server, type ServerOptions, startServer } from './server.js';
