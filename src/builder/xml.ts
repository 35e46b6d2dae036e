// Writes XML. Text reaches a file only through here, so it is always escaped.

/** Something with an id that may be settled as late as `build()`. */
export interface Identified {
  id: string;
}

export type Attributes = Record<string, string | number | boolean | Identified | undefined>;

export interface Tag {
  readonly name: string;
  readonly attributes: Attributes;
  readonly content: string | readonly Tag[];
}

export type Tags = readonly (Tag | undefined)[];

export function tag(name: string, attributes: Attributes = {}, content: string | Tags = []): Tag {
  return {
    name,
    attributes,
    content: typeof content === 'string' ? content : content.filter((child) => child !== undefined),
  };
}

/** A tag that is left out when it has nothing to say. */
export function optionalTag(name: string, attributes: Attributes, content: Tags = []): Tag | undefined {
  const isEmpty = [...Object.values(attributes), ...content].every((part) => part === undefined);
  return isEmpty ? undefined : tag(name, attributes, content);
}

export function expressionTag(name: string, source: string | number | undefined): Tag | undefined {
  return source === undefined
    ? undefined
    : tag(name, { 'xsi:type': 'bpmn:tFormalExpression' }, String(source));
}

const UNWRITABLE = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

/** The first character that XML 1.0 has no way to write, as `U+0007`. */
export function unwritableIn(text: string): string | undefined {
  const code = UNWRITABLE.exec(text)?.[0].charCodeAt(0);
  return code === undefined ? undefined : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}

// A parser turns tabs and line breaks in an attribute into spaces, and a carriage return into a line feed.
const IN_ATTRIBUTE = /[&<>"\t\n\r]/g;
const IN_TEXT = /[&<>\r]/g;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escape(text: string, special: RegExp): string {
  return text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

export function serialize({ name, attributes, content }: Tag, indent = ''): string {
  let start = `${indent}<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    start += ` ${key}="${escape(typeof value === 'object' ? value.id : String(value), IN_ATTRIBUTE)}"`;
  }
  if (content.length === 0) return `${start} />\n`;
  if (typeof content === 'string') return `${start}>${escape(content, IN_TEXT)}</${name}>\n`;
  return `${start}>\n${content.map((child) => serialize(child, `${indent}  `)).join('')}${indent}</${name}>\n`;
}
