import { negate } from '../arithmetic.js';
import { isInstanceOf } from '../instance-of.js';
import { propertyReader } from '../properties.js';
import { nullBecause } from '../reasons.js';
import type { Node } from '../syntax/tree.js';
import { parseTemporal } from '../temporal/parse.js';
import { metered } from '../work.js';
import { compileCall, compileDefinition } from './calls.js';
import { compileContext, compileFilter } from './collections.js';
import type { Code, Compiler } from './compiler.js';
import { compileFor, compileQuantified } from './loops.js';
import { compileName } from './names.js';
import { compileBetween, compileBinary, compileLogic } from './operators.js';
import { compileIn, compileInterval, compileOpenRange } from './tests.js';

export function compileNode(node: Node, compiler: Compiler): Code {
  switch (node.kind) {
    case 'literal': {
      const { value } = node;
      return () => value;
    }
    case 'temporal': {
      const value = metered(parseTemporal, node.text, null);
      return () => value ?? nullBecause('an @ literal is not a valid date, time or duration');
    }
    case 'name':
      return compileName(node, compiler);
    case 'path': {
      const target = compiler.compile(node.target);
      const read = propertyReader(node.name);
      return (context, scope) => read(target(context, scope));
    }
    case 'filter':
      return compileFilter(node, compiler);
    case 'call':
      return compileCall(node, compiler);
    case 'negation': {
      const operand = compiler.compile(node.operand);
      return (context, scope) => negate(operand(context, scope));
    }
    case 'arithmetic':
    case 'comparison':
      return compileBinary(node, compiler);
    case 'between':
      return compileBetween(node, compiler);
    case 'in':
      return compileIn(node, compiler);
    case 'instance': {
      const subject = compiler.compile(node.subject);
      return (context, scope) => isInstanceOf(subject(context, scope), node.type);
    }
    case 'and':
    case 'or':
      return compileLogic(node, compiler);
    case 'if': {
      const condition = compiler.compile(node.condition);
      const consequent = compiler.compile(node.consequent);
      const alternative = compiler.compile(node.alternative);
      return (context, scope) =>
        (condition(context, scope) === true ? consequent : alternative)(context, scope);
    }
    case 'for':
      return compileFor(node, compiler);
    case 'quantified':
      return compileQuantified(node, compiler);
    case 'list': {
      const items = node.items.map((item) => compiler.compile(item));
      compiler.addSteps(1);
      return (context, scope) => items.map((item) => item(context, scope));
    }
    case 'context':
      return compileContext(node, compiler);
    case 'function':
      return compileDefinition(node, compiler);
    case 'interval':
      return compileInterval(node, compiler);
    case 'test':
      return compileOpenRange(node, compiler);
  }
}
