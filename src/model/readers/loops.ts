import type { Behavior, OutputSettings } from '../behavior.js';
import type { Reader } from '../reader.js';
import { body, text, type XmlNode } from '../xml.js';
import { PASS } from './jobs.js';

/** `result` or `result.code`: an output that an iteration is expected to write. */
const PATH = /^([\p{L}_]\w*)(?:\.\w+)*$/u;

/** `taken` are the variables that an iteration has already. */
export function readOutput(
  reader: Reader,
  node: XmlNode | undefined,
  taken: (string | undefined)[],
): OutputSettings | undefined {
  const collection = text(node, 'outputCollection');
  const source = text(node, 'outputElement');
  if ((collection === undefined) !== (source === undefined)) {
    reader.report('invalid', 'an output collection and an output element must be given together');
  }
  const element = reader.expression(source, 'the output element');
  if (collection === undefined || !element) return undefined;
  const root = PATH.exec(element.source)?.[1];
  return {
    collection,
    element,
    locals: element.names.filter((name) => name === root && !taken.includes(name)),
  };
}

function readMultiInstance(reader: Reader): Behavior {
  const { node } = reader;
  const settings = reader.extension('zeebe:LoopCharacteristics');
  const collection = text(settings, 'inputCollection');
  const cardinality = body(node, 'loopCardinality')?.replace(/^\d+$/, '=$&');
  const counts = collection === undefined && cardinality !== undefined;
  const what = counts ? 'the loop cardinality' : 'the input collection (zeebe:loopCharacteristics)';
  const input = reader.expression(reader.required(collection ?? cardinality, what), what);
  const inputElement = text(settings, 'inputElement');
  const loop = {
    sequential: node.isSequential === true,
    counts,
    inputElement,
    output: readOutput(reader, settings, [inputElement, 'loopCounter']),
    completionCondition: reader.expression(body(node, 'completionCondition'), 'the completion condition'),
  };
  return input ? { kind: 'multi-instance', loop: { input, ...loop } } : PASS;
}

function readStandardLoop(reader: Reader): Behavior {
  const { node } = reader;
  const source = body(node, 'loopCondition');
  const given = node.loopMaximum as number | undefined;
  const countMax = given ?? (source === undefined ? 1 : Infinity);
  if (source === undefined && given === undefined)
    reader.report('ignored', 'a loop with neither a condition nor a maximum runs once');
  if (!(countMax >= 0)) reader.report('invalid', "the loop's maximum is not a whole number");
  const condition = reader.expression(source, 'the loop condition');
  return { kind: 'loop', loop: { condition, testBefore: node.testBefore === true, countMax } };
}

/** The behaviour of the body that repeats an activity. */
export function readLoop(reader: Reader, loop: XmlNode): Behavior {
  return reader.part(
    loop,
    loop.$type === 'bpmn:StandardLoopCharacteristics' ? readStandardLoop : readMultiInstance,
  );
}
