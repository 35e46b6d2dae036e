export { Connectors, type ConnectorsParts } from './connectors.js';
