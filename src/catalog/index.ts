export { Catalog, type DefinitionChoice } from './catalog.js';
