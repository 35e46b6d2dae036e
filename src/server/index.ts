export { type Node, type NodeOptions, openNode, openNodeOn } from './node.js';
export { setPassword } from './password.js';
export { type Server, type ServerOptions, startServer } from './server.js';
