// Request bodies by their content type, and answers as values.
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import type { OutboundResponse } from '../../outbound/index.js';
import {
  isVariables,
  parseJson,
  stringifyJson,
  toVariables,
  type Value,
  type Variables,
} from '../../protocol/index.js';
import { decodeText } from '../decoding.js';
import { invalidInput } from '../input.js';
import { textOf } from '../values.js';

const TEXTUAL = /^text\/|json|xml|urlencoded|charset=/i;

type Pair = [name: string, value: Value];

/** A list repeats its name, and null is left out. */
function pairsOf(members: Variables): Pair[] {
  return Object.entries(members).flatMap(([name, value]) =>
    (Array.isArray(value) ? value : [value]).flatMap((item): Pair[] => (item === null ? [] : [[name, item]])),
  );
}

export const percentEncoded = (value: Value): string => encodeURIComponent(textOf(value).toWellFormed());

export function queryOf(members: Variables): string {
  return pairsOf(members)
    .map(([name, value]) => `${percentEncoded(name)}=${percentEncoded(value)}`)
    .join('&');
}

function multipartOf(members: Variables): { contentType: string; body: Buffer } {
  const boundary = randomUUID();
  const parts = pairsOf(members).flatMap(([name, value]) => {
    const quoted = `"${name.replace(/["\r\n\\]/g, encodeURIComponent)}"`;
    const isFile = value instanceof Uint8Array;
    const more = isFile
      ? `; filename=${quoted}\r\nContent-Type: application/octet-stream`
      : isVariables(value)
        ? '\r\nContent-Type: application/json'
        : '';
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted}${more}\r\n\r\n`;
    return [Buffer.from(head), isFile ? value : Buffer.from(textOf(value)), Buffer.from('\r\n')];
  });
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    body: Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]),
  };
}

/** Text and bytes are sent as they are. */
export function encodeBody(
  value: Value,
  contentType = 'application/json',
): { contentType: string; body: string | Uint8Array } {
  if (typeof value === 'string' || value instanceof Uint8Array) return { contentType, body: value };
  const isForm = /^application\/x-www-form-urlencoded/i.test(contentType);
  if (!isForm && !/^multipart\/form-data/i.test(contentType))
    return { contentType, body: stringifyJson(value) };
  if (!isVariables(value)) throw invalidInput('The body of a form must be a context');
  return isForm ? { contentType, body: queryOf(value) } : multipartOf(value);
}

export function withoutNulls(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isVariables(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.map(([name, member]) => [name, withoutNulls(member)]));
}

/** JSON where it is JSON, else text, else bytes. */
export function decodeBody({ body, headers }: OutboundResponse): Value {
  if (body.length === 0) return null;
  const contentType = headers['content-type'] ?? '';
  if (!TEXTUAL.test(contentType) && (!isUtf8(body) || body.includes(0))) return new Uint8Array(body);
  const text = decodeText(body, contentType);
  if (!/json/i.test(contentType) && !/^\s*[[{]/.test(text)) return text;
  let parsed: unknown;
  try {
    parsed = parseJson(text);
  } catch {
    return text;
  }
  return toVariables({ body: parsed }).body as Value;
}
