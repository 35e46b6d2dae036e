// Mappings, declared variables and locks.
import { LIMITS } from '../../protocol/index.js';
import type { Declaration, Element, LockSetting, Mapping } from '../process.js';
import { excerpt, parseName, type Reader } from '../reader.js';
import { parseVariableType } from '../variable-types.js';
import { child, children, text, type XmlNode } from '../xml.js';

function readMappings(reader: Reader, nodes: XmlNode[], kind: 'input' | 'output'): Mapping[] | undefined {
  const mappings = nodes.flatMap((node): Mapping[] => {
    const target = reader.required(text(node, 'target'), `the target of an ${kind} mapping`);
    if (target === undefined) return [];
    const [name = '', ...path] = target.split('.');
    if ([name, ...path].includes('') || path.length >= LIMITS.valueDepthMax / 2) {
      reader.report('invalid', `the target '${excerpt(target)}' is not a name or a path of names`);
    }
    // Text without '=' is taken as it is, spaces included.
    const written = node.source as string | undefined;
    if (!written?.startsWith('='))
      return [{ source: { value: written === '' ? null : (written ?? null) }, target: [name, ...path] }];
    const expression = reader.expression(written, `the ${kind} mapping for '${target}'`);
    return expression ? [{ source: { expression }, target: [name, ...path] }] : [];
  });
  return mappings.length > 0 ? mappings : undefined;
}

function readDeclarations(reader: Reader): Map<string, Declaration> | undefined {
  const declarations = new Map<string, Declaration>();
  for (const node of children(reader.extension('tidemill:Variables'), 'values')) {
    const name = reader.required(text(node, 'name'), "a variable's name");
    if (name === undefined) continue;
    if (declarations.has(name)) reader.report('invalid', `the variable '${name}' is declared twice`);
    const type = reader.setting(text(node, 'type'), `the type of '${name}'`, parseVariableType);
    if (type?.expression) reader.report('invalid', `the type of '${name}' cannot be an expression`);
    if (!type || type.expression) continue;
    const initial = reader.optionalSetting(
      text(node, 'initial'),
      `the initial value of '${name}'`,
      (written) => {
        if (type.value.convert(written) === undefined)
          throw new Error(`is not of type ${type.value.name}; an expression starts with '='`);
        return written;
      },
    );
    const searchable = node.searchable === true;
    if (searchable && reader.node.$type !== 'bpmn:Process')
      reader.report('invalid', `'${name}' cannot be searchable: only a process's own variables are indexed`);
    declarations.set(name, { type: type.value, initial, searchable });
  }
  return declarations.size > 0 ? declarations : undefined;
}

function readLocks(reader: Reader): LockSetting[] | undefined {
  const locks = children(reader.extension('tidemill:Locks'), 'values').flatMap((node) => {
    const name = reader.setting(text(node, 'name'), "a lock's name", parseName);
    if (name?.expression) reader.report('invalid', "a lock's name cannot be an expression, but its key can");
    if (!name || name.expression) return [];
    return {
      name: name.value,
      key: reader.optionalSetting(text(node, 'key'), `the key of the lock '${name.value}'`, parseName),
    };
  });
  return locks.length > 0 ? locks : undefined;
}

export function readData(reader: Reader, element: Element): void {
  const { type, isActivity } = element;
  if (isActivity || type === 'PROCESS' || type === 'EVENT_SUB_PROCESS')
    element.declarations = readDeclarations(reader);
  if (isActivity) element.locks = readLocks(reader);
  if (type === 'PROCESS' || type.endsWith('_GATEWAY')) return;
  const mappings = reader.extension('zeebe:IoMapping');
  element.inputs = readMappings(reader, children(mappings, 'inputParameters'), 'input');
  element.outputs = readMappings(reader, children(mappings, 'outputParameters'), 'output');
  if (element.inputs && (type === 'START_EVENT' || type === 'BOUNDARY_EVENT')) {
    element.inputs = undefined;
    reader.report('ignored', 'input mappings on a start or boundary event have no effect');
  }
}

/** What an ad-hoc sub-process tells its worker about an element. */
export function readDescription({ node }: Reader, element: Element): void {
  element.documentation = text(children(node, 'documentation')[0], 'text');
  const list = children(child(node, 'extensionElements'), 'values').find(
    ({ $type }) => $type === 'zeebe:Properties',
  );
  const entries = children(list, 'properties').map(
    (property) => [property.name ?? '', text(property, 'value') ?? null] as const,
  );
  element.properties = Object.fromEntries(entries);
}
