// What a `typeRef` asks of a value: a built-in type, or one of the file's item definitions.
import { type FeelValue, typeNameOf } from '../feel/index.js';
import { setProperty } from '../protocol/index.js';
import { describe, type Entries, formula, isEntries } from './feel-values.js';
import { DMN_LIMITS } from './limits.js';
import type { Reader } from './reader.js';
import { DecisionFailure, located, type Logic, type Scope } from './scope.js';
import { child, children, type DmnNode, text } from './xml.js';

/** Gives the value, converted if need be, or throws. Null passes for every type. */
type Check = (value: FeelValue, scope: Scope, place: string) => FeelValue;

const ANY: Check = (value) => value;

function mismatch(place: string, expected: string, value: FeelValue): DecisionFailure {
  return new DecisionFailure(`${place} must be a ${expected}, but is ${describe(value)}`);
}

/** Variables are JSON, so dates and durations arrive as text, which `parse` reads. */
function builtIn(type: string, parse?: (text: string) => FeelValue): Check {
  const single: Check = (value, scope, place) => {
    if (value === null || typeNameOf(value) === type) return value;
    const parsed = parse && typeof value === 'string' ? parse(value) : null;
    if (typeNameOf(parsed) !== type) throw mismatch(place, type, value);
    scope.run.spend(1);
    return parsed;
  };
  // Camunda's editor has no list types, so its files give a list the type of its items.
  const list = listOf(single);
  return (value, scope, place) =>
    (Array.isArray(value) && type !== 'list' ? list : single)(value, scope, place);
}

function listOf(item: Check): Check {
  return (value, scope, place) => {
    if (value === null) return null;
    // DMN lets a single value stand for a list of one.
    const items: FeelValue[] = Array.isArray(value) ? value : [value];
    const itemPlace = `an item of ${place}`;
    scope.run.spend(items.length);
    return items.map((each) => item(each, scope, itemPlace));
  };
}

function contextOf(components: readonly (readonly [string, Check])[]): Check {
  return (value, scope, place) => {
    if (value === null) return null;
    if (!isEntries(value)) throw mismatch(place, 'context', value);
    scope.run.spend(components.length);
    let copy: Entries | undefined;
    for (const [name, check] of components) {
      const entry = Object.hasOwn(value, name) ? (value[name] ?? null) : null;
      const checked = check(entry, scope, `'${name}' of ${place}`);
      if (checked !== entry) setProperty((copy ??= { ...value }), name, checked);
    }
    return copy ?? value;
  };
}

const duration = formula('duration(x)');
const BUILT_INS = new Map(
  (
    [
      [ANY, 'any', '<undefined>'],
      [builtIn('number'), 'number', 'integer', 'long', 'double'],
      [builtIn('date', formula('date(x)')), 'date'],
      [builtIn('time', formula('time(x)')), 'time'],
      [builtIn('date and time', formula('date and time(x)')), 'date and time', 'datetime'],
      [builtIn('days and time duration', duration), 'days and time duration', 'daytimeduration'],
      [builtIn('years and months duration', duration), 'years and months duration', 'yearmonthduration'],
      ...['string', 'boolean', 'list', 'context', 'function', 'range'].map((type) => [builtIn(type), type]),
    ] as [Check, ...string[]][]
  ).flatMap(([check, ...names]) => names.map((name) => [name, check] as const)),
);

export class TypeChecks {
  /** Filled in two passes, because a definition may refer to a later one, or to itself in a component. */
  private readonly defined = new Map<string, { node: DmnNode; check: Check }>();

  constructor(
    private readonly reader: Reader,
    root: DmnNode,
  ) {
    const nodes = children(root, 'itemDefinition');
    reader
      .names(root, nodes, 'item definition')
      .forEach((name, index) => this.defined.set(name, { node: nodes[index] as DmnNode, check: ANY }));
    for (const [name, definition] of this.defined) {
      this.checkAliases(name, definition.node);
      definition.check = this.define(definition.node, name, 1);
    }
  }

  /** Makes `logic` check its result against the `typeRef` of `node`, if it has one. */
  checked(node: DmnNode | undefined, place: string, logic: Logic): Logic {
    const check = this.of(node);
    if (check === ANY) return logic;
    return (scope) => {
      try {
        return check(logic(scope), scope, place);
      } catch (error) {
        throw located(error, place);
      }
    };
  }

  of(node: DmnNode | undefined): Check {
    const name = text(node, 'typeRef');
    if (!node || name === undefined) return ANY;
    const definition = this.defined.get(name);
    if (definition) return (value, scope, place) => definition.check(value, scope, place);
    const check = BUILT_INS.get(name.toLowerCase().replace(/^feel:/, ''));
    if (!check)
      this.reader.report('invalid', node, `the type '${name}' is neither built in nor an item definition`);
    return check ?? ANY;
  }

  private checkAliases(name: string, start: DmnNode): void {
    let node: DmnNode | undefined = start;
    for (let depth = 0; depth < DMN_LIMITS.nestingDepthMax; depth++) {
      node = this.defined.get(text(node, 'typeRef') ?? '')?.node;
      if (!node) return;
      if (node === start) {
        this.reader.report('invalid', start, `the type '${name}' is defined as itself`);
        return;
      }
    }
    this.reportDepth(name, start);
  }

  private reportDepth(name: string, node: DmnNode): void {
    this.reader.report(
      'invalid',
      node,
      `the type '${name}' is nested more than ${DMN_LIMITS.nestingDepthMax} deep`,
    );
  }

  private define(node: DmnNode, name: string, depth: number): Check {
    if (depth > DMN_LIMITS.nestingDepthMax) {
      this.reportDepth(name, node);
      return ANY;
    }
    const parts = children(node, 'itemComponent');
    const components = this.reader
      .names(node, parts, 'component')
      .map((part, index) => [part, this.define(parts[index] as DmnNode, name, depth + 1)] as const);
    const plain = node.functionItem ? builtIn('function') : this.of(node);
    const item = this.constrain(
      parts.length > 0 ? contextOf(components) : plain,
      node,
      'allowedValues',
      name,
    );
    return this.constrain(node.isCollection === true ? listOf(item) : item, node, 'typeConstraint', name);
  }

  private constrain(check: Check, node: DmnNode, property: string, name: string): Check {
    const allows = this.reader.tests(child(node, property), `the ${property} of the type '${name}'`);
    if (!allows) return check;
    return (value, scope, place) => {
      const checked = check(value, scope, place);
      if (checked === null || allows(checked, scope)) return checked;
      throw new DecisionFailure(`${place} is outside the ${property} of the type '${name}'`);
    };
  }
}
