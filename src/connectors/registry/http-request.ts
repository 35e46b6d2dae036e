// Puts an operation's inputs where its HTTP binding wants them.
import { parseHttpUrl } from '../../outbound/index.js';
import {
  type HttpBinding,
  type HttpParameter,
  isVariables,
  stringifyJson,
  type Value,
  type Variables,
} from '../../protocol/index.js';
import { encodeBody, percentEncoded } from '../http/bodies.js';
import { headersOf, type HttpCall } from '../http/sender.js';
import { invalidInput } from '../input.js';
import { memberOf, textOf } from '../values.js';

const PLACEHOLDER = /\{([^{}]+)\}/g;

type Member = [name: string, value: Value];

const joined = (value: Value, separator = ','): string =>
  (Array.isArray(value) ? value : [value]).map(textOf).join(separator);

function queryMembers({ name, separator, isDeep }: HttpParameter, value: Value): Member[] {
  if (isVariables(value))
    return Object.entries(value).map(([key, member]) => [isDeep ? `${name}[${key}]` : key, member]);
  return [[name, separator === undefined ? value : joined(value, separator)]];
}

export function requestOf(
  address: string,
  { method, path, parameters = [], bodyInput, contentType }: HttpBinding,
  input: Variables,
): Pick<HttpCall, 'method' | 'url' | 'query' | 'headers' | 'body'> {
  const used = new Set<string>();
  const take = (name: string): Value => (used.add(name), memberOf(input, name) ?? null);
  const given = (place: HttpParameter['in']): [HttpParameter, Value][] =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map((parameter): [HttpParameter, Value] => [parameter, take(parameter.input ?? parameter.name)])
      .filter(([, value]) => value !== null);

  const filled = path.replace(PLACEHOLDER, (_, name: string) => {
    const parameter = parameters.find((each) => each.in === 'path' && each.name === name);
    const text = joined(take(parameter?.input ?? name) ?? '', parameter?.separator);
    // Even when escaped, these would lead to another of the service's resources.
    if (/^\.{0,2}$/.test(text))
      throw invalidInput(`The input for {${name}} in the path is missing, empty or only dots`);
    return percentEncoded(text);
  });
  const [pathname = '', search] = filled.split('?');
  const url = parseHttpUrl(address);
  if (pathname !== '') url.pathname = url.pathname.replace(/\/$/, '') + pathname;
  if (search) url.search = [url.search.slice(1), search].filter(Boolean).join('&');

  const query = given('query').flatMap(([parameter, value]) => queryMembers(parameter, value));
  const headers = given('header').map(([{ name, separator }, value]): Member => [
    name,
    joined(value, separator),
  ]);
  const cookies = given('cookie').map(([{ name }, value]) => `${name}=${percentEncoded(joined(value))}`);
  if (cookies.length > 0) headers.push(['cookie', cookies.join('; ')]);

  let body = bodyInput === undefined ? null : take(bodyInput);
  const rest = bodyInput === undefined ? Object.entries(input).filter(([name]) => !used.has(name)) : [];
  if (!['POST', 'PUT', 'PATCH'].includes(method)) query.push(...rest);
  else if (rest.length > 0) body = Object.fromEntries(rest);
  // The schema describes the value, so text for JSON is a JSON string and not the JSON itself.
  if (typeof body === 'string' && /json/.test(contentType ?? 'json')) body = stringifyJson(body);
  const encoded = body === null ? undefined : encodeBody(body, contentType);
  if (encoded) headers.push(['content-type', encoded.contentType]);
  return {
    method,
    url: url.href,
    query: Object.fromEntries(query),
    headers: headersOf(Object.fromEntries(headers)),
    body: encoded?.body,
  };
}
