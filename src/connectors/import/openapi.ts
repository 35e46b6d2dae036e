// The operations of an OpenAPI 3 or Swagger 2 document.
import type {
  AgentAuthentication,
  AgentOperation,
  HttpBinding,
  HttpParameter,
  JsonSchema,
} from '../../protocol/index.js';
import { followPointer, listOf, objectOf, stringOf } from '../registry/shape.js';
import { type Description, namer, shortened, unreadable, Unsupported, type Warn } from './description.js';
import { OpenApiSchemas } from './openapi-schemas.js';

type Node = Record<string, unknown>;

const METHODS = new Set(['get', 'head', 'post', 'put', 'patch', 'delete', 'options']);
const HOPS_MAX = 20;
const JSON_TYPE = /^application\/(.*\+)?json|^\*\/\*/i;
const FORM_TYPE = /^(application\/x-www-form-urlencoded|multipart\/form-data)/i;
/** The agent's settings and the body give these. */
const OWN_HEADER = /^(accept|content-type|authorization)$/i;
const SEPARATORS = new Map<unknown, string>(
  Object.entries({
    csv: ',',
    ssv: ' ',
    tsv: '\t',
    pipes: '|',
    form: ',',
    spaceDelimited: ' ',
    pipeDelimited: '|',
  }),
);

/** A name that a model can use as a variable: `X-Request-Id` becomes `xRequestId`. */
function identifierOf(text: string): string {
  if (/^[\p{L}_][\p{L}\p{N}_]*$/u.test(text)) return text;
  const [first = 'value', ...rest] = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = [first.toLowerCase(), ...rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1))];
  return words.join('').replace(/^\d/, '_$&');
}

class OpenApiReader {
  private readonly inputs: OpenApiSchemas;
  private readonly outputs: OpenApiSchemas;

  constructor(
    private readonly document: Node,
    private readonly isSwagger: boolean,
    private readonly warn: Warn,
  ) {
    this.inputs = new OpenApiSchemas(document, 'readOnly', warn);
    this.outputs = new OpenApiSchemas(document, 'writeOnly', warn);
  }

  operations(): Description['operations'] {
    const unique = namer();
    return Object.entries(objectOf(this.document.paths)).flatMap(([path, written]) => {
      let item: Node;
      try {
        item = path.startsWith('x-') ? {} : this.resolve(written);
      } catch (error) {
        this.warn(`The path ${path} is left out, because ${(error as Unsupported).message}`);
        return [];
      }
      return Object.keys(item)
        .filter((method) => METHODS.has(method))
        .map((method) => {
          const operation = objectOf(item[method]);
          const name = unique(
            (shortened(operation.operationId) ?? identifierOf(`${method} ${path}`)).slice(0, 200),
          );
          return { name, read: () => this.operation(name, method, path, item, operation) };
        });
    });
  }

  address(): string | undefined {
    const { host, basePath, schemes, servers } = this.document;
    if (this.isSwagger) {
      const scheme =
        listOf(schemes).includes('http') && !listOf(schemes).includes('https') ? 'http' : 'https';
      return typeof host === 'string' ? `${scheme}://${host}${stringOf(basePath) ?? ''}` : undefined;
    }
    const addresses = listOf(servers).map((server) => {
      const { url, variables } = objectOf(server);
      const valueOf = (name: string): unknown => objectOf(objectOf(variables)[name]).default;
      return stringOf(url)?.replace(/\{([^{}]+)\}/g, (_, name: string) => String(valueOf(name))) ?? '';
    });
    return addresses.find((address) => /^https?:\/\//i.test(address));
  }

  /** Of the first scheme that Tidemill has, those that the whole service asks for coming first. */
  authentication(prefix: string): AgentAuthentication | undefined {
    const { components, securityDefinitions, security } = this.document;
    const schemes = objectOf(securityDefinitions ?? objectOf(components).securitySchemes);
    const names = [
      ...listOf(security).flatMap((each) => Object.keys(objectOf(each))),
      ...Object.keys(schemes),
    ];
    const secret = (name: string): string => `{{secrets.${prefix}_${name}}}`;
    for (const scheme of names.map((name) => objectOf(schemes[name]))) {
      const kind = (scheme.type === 'http' ? stringOf(scheme.scheme) : stringOf(scheme.type))?.toLowerCase();
      const name = stringOf(scheme.name);
      const flow =
        scheme.flow === 'application' ? scheme : objectOf(objectOf(scheme.flows).clientCredentials);
      if (kind === 'basic')
        return { type: 'basic', username: secret('USERNAME'), password: secret('PASSWORD') };
      if (kind === 'bearer') return { type: 'bearer', token: secret('TOKEN') };
      if (kind === 'apikey' && name && scheme.in !== 'cookie')
        return {
          type: 'apiKey',
          apiKeyLocation: scheme.in === 'query' ? 'query' : 'headers',
          name,
          value: secret('KEY'),
        };
      if (typeof flow.tokenUrl !== 'string') continue;
      const client = { clientId: secret('CLIENT_ID'), clientSecret: secret('CLIENT_SECRET') };
      return { type: 'oauth-client-credentials-flow', oauthTokenEndpoint: flow.tokenUrl, ...client };
    }
    if (names.length > 0) this.warn('None of its ways to authenticate is supported, so give one yourself');
    return undefined;
  }

  private resolve(written: unknown): Node {
    let node = objectOf(written);
    for (let hops = 0; typeof node.$ref === 'string'; hops++) {
      const target = hops < HOPS_MAX ? followPointer(this.document, node.$ref) : undefined;
      if (target === undefined)
        throw new Unsupported(`the reference ${node.$ref} leads to nothing in the document`);
      node = objectOf(target);
    }
    return node;
  }

  private operation(name: string, method: string, path: string, item: Node, operation: Node): AgentOperation {
    if (operation.servers ?? item.servers)
      this.warn(`'${name}' has servers of its own, and gets the agent's address`);
    // The operation's own take the place of its path's.
    const written = [...listOf(item.parameters), ...listOf(operation.parameters)].map((each) =>
      this.resolve(each),
    );
    const all = [
      ...new Map(written.map((each) => [`${String(each.in)} ${String(each.name)}`, each])).values(),
    ];
    const unique = namer();
    const members: [name: string, schema: JsonSchema, isRequired: boolean][] = [];
    const http: HttpBinding = {
      method: method.toUpperCase() as HttpBinding['method'],
      path: path.replace(/^\/?/, '/'),
    };
    const body = this.isSwagger ? this.swaggerBody(all, operation) : this.requestBody(operation);
    if (body) {
      Object.assign(http, { bodyInput: unique('body'), contentType: body.contentType });
      members.push(['body', this.inputs.convert(body.schema), body.isRequired]);
    }
    const placeholders = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name]): Node => ({ name, in: 'path' }));
    const undeclared = placeholders.filter(
      (one) => !all.some((each) => each.in === 'path' && each.name === one.name),
    );
    for (const node of [...all, ...undeclared]) {
      const parameter = this.parameter(node, unique);
      if (!parameter) continue;
      (http.parameters ??= []).push(parameter);
      const schema = this.isSwagger
        ? node
        : (node.schema ?? objectOf(Object.values(objectOf(node.content))[0]).schema);
      const described = this.inputs.convert({ description: node.description, ...objectOf(schema) });
      members.push([
        parameter.input ?? parameter.name,
        described,
        node.required === true || node.in === 'path',
      ]);
    }
    const properties = Object.fromEntries(members.map(([member, schema]) => [member, schema]));
    const required = members.filter(([, , isRequired]) => isRequired).map(([member]) => member);
    const input = this.inputs.definitions.complete({ type: 'object', properties, required });
    if (!input)
      this.warn(`The input schema of '${name}' is too large, so only the names of its inputs are kept`);
    const untyped = {
      type: 'object',
      properties: Object.fromEntries(members.map(([member]) => [member, {}])),
      required,
    };
    const description = shortened(operation.summary) ?? shortened(operation.description);
    return { name, description, input: input ?? untyped, output: this.output(name, operation), http };
  }

  private parameter(node: Node, unique: (name: string) => string): HttpParameter | undefined {
    const place = (['path', 'query', 'header', 'cookie'] as const).find((each) => each === node.in);
    const name = stringOf(node.name);
    if (!place || !name || (place === 'header' && OWN_HEADER.test(name))) return undefined;
    const input = unique(identifierOf(name));
    const { style = 'form', explode = style === 'form', type, collectionFormat = 'csv' } = node;
    const joining = this.isSwagger ? type === 'array' && collectionFormat : !explode && style;
    return {
      name,
      in: place,
      input: input === name ? undefined : input,
      separator: SEPARATORS.get(joining),
      isDeep: style === 'deepObject' || undefined,
    };
  }

  private requestBody({ requestBody }: Node): Body | undefined {
    const { content, required } = this.resolve(requestBody);
    const types = Object.keys(objectOf(content));
    return bodyOf(types, (type) => objectOf(objectOf(content)[type]).schema, required === true);
  }

  private swaggerBody(parameters: Node[], { consumes = this.document.consumes }: Node): Body | undefined {
    const types = listOf(consumes).map(String);
    const whole = parameters.find((each) => each.in === 'body');
    if (whole)
      return bodyOf(
        types.length > 0 ? types : ['application/json'],
        () => whole.schema,
        whole.required === true,
      );
    const fields = parameters.filter((each) => each.in === 'formData');
    if (fields.length === 0) return undefined;
    const required = fields.filter((field) => field.required === true).map(({ name }) => name);
    const properties = Object.fromEntries(fields.map((field) => [String(field.name), field]));
    const fallback = fields.some(({ type }) => type === 'file')
      ? 'multipart/form-data'
      : 'application/x-www-form-urlencoded';
    const contentType = types.find((type) => FORM_TYPE.test(type)) ?? fallback;
    return { contentType, schema: { type: 'object', properties, required }, isRequired: required.length > 0 };
  }

  /** Of every success that has JSON. */
  private output(
    name: string,
    { responses, produces = this.document.produces }: Node,
  ): JsonSchema | undefined {
    const successes = Object.entries(objectOf(responses)).filter(([status]) => status.startsWith('2'));
    const givesJson =
      listOf(produces).length === 0 || listOf(produces).some((type) => JSON_TYPE.test(String(type)));
    const schemas = successes.flatMap(([, response]) => {
      const { schema, content } = this.resolve(response);
      const media = Object.entries(objectOf(content)).find(([type]) => JSON_TYPE.test(type));
      const found = this.isSwagger ? givesJson && schema : objectOf(media?.[1]).schema;
      return found ? [this.outputs.convert(found)] : [];
    });
    const distinct = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
    if (!distinct[0]) return undefined;
    const output = this.outputs.definitions.complete(distinct.length > 1 ? { anyOf: distinct } : distinct[0]);
    if (!output) this.warn(`The output schema of '${name}' is too large, so its output is not checked`);
    return output;
  }
}

interface Body {
  readonly contentType: string;
  readonly schema: unknown;
  readonly isRequired: boolean;
}

/** JSON if it may be, else a form. Any other kind is the model's to write, as text or bytes. */
function bodyOf(types: string[], schemaOf: (type: string) => unknown, isRequired: boolean): Body | undefined {
  const known = types.find((type) => JSON_TYPE.test(type)) ?? types.find((type) => FORM_TYPE.test(type));
  if (known)
    return {
      contentType: known.includes('*') ? 'application/json' : known,
      schema: schemaOf(known),
      isRequired,
    };
  return types[0] === undefined
    ? undefined
    : { contentType: types[0], schema: { type: 'string' }, isRequired };
}

export function readOpenApi(parsed: unknown, warn: Warn): Description {
  const document = objectOf(parsed);
  const isSwagger = /^2(\.0)?$/.test(String(document.swagger).trim());
  if (!isSwagger && !/^3(\.|$)/.test(String(document.openapi).trim()))
    throw unreadable('it is not OpenAPI 3, Swagger 2 or WSDL 1.1');
  const reader = new OpenApiReader(document, isSwagger, warn);
  return {
    format: isSwagger ? 'Swagger 2' : 'OpenAPI 3',
    description: shortened(objectOf(document.info).title),
    address: reader.address(),
    authenticationOf: (prefix) => reader.authentication(prefix),
    operations: reader.operations(),
  };
}
