// The parsed file, for modules that edit or compare a model rather than run it.
export { child, children, parseBpmn, type XmlNode } from './xml.js';
