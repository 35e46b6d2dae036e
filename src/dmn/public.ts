// The parsed file, for modules that compare decisions rather than evaluate them.
export { parseDmn } from './xml.js';
