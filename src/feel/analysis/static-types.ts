// The type that an expression has unless it is null, where that can be told without running it.
import type { Expression } from '../expression.js';
import type { Node, NodeOf } from '../syntax/tree.js';
import { typeNameOf } from '../values.js';
import { treeOf } from './trees.js';

/** `number`, `string`, `boolean`, `context`, `binary`, `date`, `time`, `dateTime`, `duration` or `any`, with a `[]` for each list. */
export type StaticType = string;

const RESULTS = new Map<string, StaticType>(
  Object.entries({
    number: 'count,number,sum,string length,abs,floor,ceiling,decimal,modulo,sqrt,product,stddev',
    string:
      'string,substring,substring before,substring after,upper case,lower case,replace,string join,trim,uuid',
    boolean:
      'not,contains,starts with,ends with,matches,list contains,is defined,is empty,is blank,all,any,odd,even',
    'any[]':
      'append,concatenate,distinct values,flatten,reverse,sort,split,sublist,union,index of,get entries',
    context: 'context,context put,context merge',
    date: 'date,today',
    time: 'time',
    dateTime: 'date and time,now',
    duration: 'duration,years and months duration',
  }).flatMap(([type, names]) => names.split(',').map((name) => [name, type] as const)),
);

const PLAIN = new Set(['number', 'string', 'boolean']);

class Inference {
  readonly clashes: string[] = [];

  constructor(private readonly typeOfName: (name: string) => StaticType) {}

  /** It stays out of the bodies of loops, filters and functions, where a name may mean something else. */
  typeOf(node: Node): StaticType {
    switch (node.kind) {
      case 'literal':
        return node.value === null ? 'any' : typeNameOf(node.value);
      case 'name':
        return this.typeOfName(node.name);
      case 'negation':
        return this.typeOf(node.operand);
      case 'arithmetic':
        return this.arithmetic(node);
      case 'comparison':
        this.compare(node.left, node.right);
        return 'boolean';
      case 'between':
        this.compare(node.subject, node.low);
        return 'boolean';
      case 'and':
      case 'or':
        for (const operand of node.operands) this.typeOf(operand);
        return 'boolean';
      case 'in':
      case 'instance':
      case 'quantified':
        return 'boolean';
      case 'if':
        this.typeOf(node.condition);
        return this.common([node.consequent, node.alternative]);
      case 'list':
        return `${this.common(node.items)}[]`;
      case 'for':
        return 'any[]';
      case 'context':
        return 'context';
      case 'call':
        for (const argument of node.args) this.typeOf(argument);
        return (node.callee.kind === 'name' ? RESULTS.get(node.callee.name) : undefined) ?? 'any';
      default:
        return 'any';
    }
  }

  private common(nodes: readonly Node[]): StaticType {
    const [only = 'any', ...others] = new Set(nodes.map((node) => this.typeOf(node)));
    return others.length > 0 ? 'any' : only;
  }

  private compare(left: Node, right: Node): void {
    const [a, b] = [this.typeOf(left), this.typeOf(right)];
    if (a === b || a === 'any' || b === 'any' || !(PLAIN.has(a) || PLAIN.has(b))) return;
    if (!a.endsWith('[]') && !b.endsWith('[]')) this.clashes.push(`compares ${a} with ${b}`);
  }

  private arithmetic({ operator, left, right }: NodeOf<'arithmetic'>): StaticType {
    const [a, b] = [this.typeOf(left), this.typeOf(right)];
    if (PLAIN.has(a) && PLAIN.has(b)) {
      if (a === b && (a === 'number' || (a === 'string' && operator === '+'))) return a;
      this.clashes.push(`applies ${operator} to ${a} and ${b}`);
    }
    if (operator !== '+' && operator !== '-') return 'any';
    return [a, b].find((type) => type === 'number' || type === 'string') ?? 'any';
  }
}

/** `clashes` are the operations whose operands can never fit, each worded to follow "it". */
export function inferType(
  expression: Expression,
  typeOfName: (name: string) => StaticType,
): { type: StaticType; clashes: string[] } {
  const inference = new Inference(typeOfName);
  return { type: inference.typeOf(treeOf(expression)), clashes: inference.clashes };
}
