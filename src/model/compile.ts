import { isName } from '../protocol/index.js';
import { readBehavior } from './behaviors.js';
import { ModelError, type Problem } from './problems.js';
import { Element, type Flow, type Process } from './process.js';
import { Reader } from './reader.js';
import { child, children, parseBpmn, text, type XmlNode } from './xml.js';

export const SCOPE_DEPTH_MAX = 50;

const DATA = new Set(['bpmn:DataObject', 'bpmn:DataObjectReference', 'bpmn:DataStoreReference']);

function apiTypeOf({ $type }: XmlNode): string {
  return $type
    .slice('bpmn:'.length)
    .replace(/(?<=.)[A-Z]/g, '_$&')
    .toUpperCase();
}

class ProcessCompiler {
  private readonly elementOf = new Map<XmlNode | undefined, Element>();
  private readonly flows: Flow[] = [];

  constructor(private readonly problems: Problem[]) {}

  compile(node: XmlNode): Process {
    const reader = new Reader(node, this.problems);
    const versionTag = text(reader.extension('zeebe:VersionTag'), 'value');
    const root = this.addElement(reader, undefined, 0);
    const elements = [...this.elementOf.values()];
    const jobTypes = elements.flatMap(({ behavior }) =>
      behavior.kind === 'job' && !behavior.job.type.expression ? [behavior.job.type.value] : [],
    );
    return {
      id: root.id,
      name: root.name,
      versionTag,
      root,
      elements,
      flows: this.flows,
      jobTypes: new Set(jobTypes),
    };
  }

  private addElement(reader: Reader, scope: Element | undefined, depth: number): Element {
    const { node } = reader;
    if (!isName(node.id)) reader.report('invalid', `a ${node.$type} needs an id of at most 256 characters`);
    const element = new Element(
      this.elementOf.size,
      node.id ?? '',
      text(node, 'name'),
      apiTypeOf(node),
      scope,
    );
    this.elementOf.set(node, element);
    scope?.children.push(element);
    element.behavior = readBehavior(reader);
    if (element.behavior.kind === 'scope') this.fillScope(reader, element, depth);
    reader.reportUnread();
    return element;
  }

  private fillScope(reader: Reader, scope: Element, depth: number): void {
    if (depth > SCOPE_DEPTH_MAX) {
      reader.report('invalid', `sub-processes are nested more than ${SCOPE_DEPTH_MAX} deep`);
      return;
    }
    const nodes = children(reader.node, 'flowElements').filter(({ $type }) => !DATA.has($type));
    const flowNodes = nodes.filter(({ $type }) => $type !== 'bpmn:SequenceFlow');
    for (const node of flowNodes) this.addElement(new Reader(node, this.problems), scope, depth + 1);
    for (const node of nodes) {
      if (node.$type === 'bpmn:SequenceFlow') this.addFlow(new Reader(node, this.problems), scope);
    }
    const starts = scope.children.filter(({ type }) => type === 'START_EVENT');
    if (starts.length !== 1) reader.report('invalid', `it needs one start event, but has ${starts.length}`);
    scope.start = starts[0];
  }

  private addFlow(reader: Reader, scope: Element): void {
    const { node } = reader;
    const source = this.elementOf.get(child(node, 'sourceRef'));
    const target = this.elementOf.get(child(node, 'targetRef'));
    if (source?.scope !== scope || target?.scope !== scope) {
      reader.report('invalid', `a sequence flow must join two elements of '${scope.id}'`);
      return;
    }
    if (target.type === 'START_EVENT')
      reader.report('invalid', `it leads into the start event '${target.id}'`);
    if (source.type === 'END_EVENT') reader.report('invalid', `it leaves the end event '${source.id}'`);
    const isDefault = child(child(node, 'sourceRef'), 'default') === node;
    const conditionSource = isDefault ? undefined : text(child(node, 'conditionExpression'), 'body');
    if (conditionSource !== undefined && source.behavior.kind !== 'exclusive') {
      reader.report(
        'unsupported',
        'a condition is supported only on a flow that leaves an exclusive gateway',
      );
    }
    const condition =
      conditionSource === undefined ? undefined : reader.expression(conditionSource, 'the condition');
    const flow: Flow = { index: this.flows.length, id: node.id ?? '', source, target, condition };
    this.flows.push(flow);
    source.outgoing.push(flow);
    target.incoming.push(flow);
    if (isDefault) source.defaultFlow = flow;
    reader.reportUnread();
  }
}

/** The executable processes of a BPMN file. Throws a `ModelError` with every problem that it finds. */
export async function compileBpmn(file: string, source: string): Promise<Process[]> {
  const { root, problems } = await parseBpmn(file, source);
  const processes = children(root, 'rootElements')
    .filter((node) => node.$type === 'bpmn:Process' && node.isExecutable === true)
    .map((node) => new ProcessCompiler(problems).compile(node));
  if (processes.length === 0) {
    problems.push({ code: 'invalid', elementId: undefined, message: 'no process has isExecutable="true"' });
  }
  if (problems.length > 0) throw new ModelError(file, problems);
  return processes;
}
