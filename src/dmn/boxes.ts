// Compiles a boxed expression of any kind.
import { compileContext, compileList, compileRelation } from './collections.js';
import { compileConditional, compileFilter, compileFor, compileQuantified } from './control.js';
import { compileFunction, compileInvocation } from './functions.js';
import { DMN_LIMITS } from './limits.js';
import { NOTHING, type Reader } from './reader.js';
import type { Logic } from './scope.js';
import { compileTable } from './table.js';
import type { TypeChecks } from './type-checks.js';
import { children, type DmnNode, tagOf } from './xml.js';

/** Compiles the logic of one decision or knowledge model. */
export class Compiler {
  private depth = 0;

  constructor(
    readonly reader: Reader,
    readonly types: TypeChecks,
    /** The knowledge models that it may call, by name. */
    readonly knowledge: ReadonlyMap<string, DmnNode>,
  ) {}

  /** The one expression that `owner` must hold in `property`. */
  only(owner: DmnNode, property: string, place: string): Logic {
    const [node, second] = children(owner, property);
    if (second) this.reader.report('invalid', owner, `${place} is given more than once`);
    if (node) return this.box(node, place);
    this.reader.report('invalid', owner, `${place} is missing`);
    return NOTHING;
  }

  /** `place` says where it is, for messages. */
  box(node: DmnNode, place: string): Logic {
    const { nestingDepthMax } = DMN_LIMITS;
    if (this.depth >= nestingDepthMax) {
      this.reader.report('invalid', node, `boxed expressions are nested more than ${nestingDepthMax} deep`);
      return NOTHING;
    }
    this.depth++;
    const logic = this.byKind(node, place);
    this.depth--;
    // Tools disagree on whether the type of these is that of the whole, of one output or of the result.
    const isTyped = node.$type !== 'dmn:FunctionDefinition' && node.$type !== 'dmn:DecisionTable';
    return isTyped ? this.types.checked(node, place, logic) : logic;
  }

  private byKind(node: DmnNode, place: string): Logic {
    switch (node.$type) {
      case 'dmn:LiteralExpression':
        // An empty cell inside another box is null, but a decision that is nothing else is unfinished.
        return this.depth === 1
          ? this.reader.requiredExpression(node, node, place)
          : (this.reader.expression(node, place) ?? NOTHING);
      case 'dmn:DecisionTable':
        return compileTable(node, this);
      case 'dmn:Context':
        return compileContext(node, this);
      case 'dmn:List':
        return compileList(node, this);
      case 'dmn:Relation':
        return compileRelation(node, this);
      case 'dmn:FunctionDefinition':
        return compileFunction(node, this, place);
      case 'dmn:Invocation':
        return compileInvocation(node, this);
      case 'dmn:Conditional':
        return compileConditional(node, this);
      case 'dmn:Filter':
        return compileFilter(node, this);
      case 'dmn:For':
        return compileFor(node, this);
      case 'dmn:Some':
        return compileQuantified(node, this, true);
      case 'dmn:Every':
        return compileQuantified(node, this, false);
      default:
        this.reader.report('unsupported', node, `<${tagOf(node)}> is not supported as decision logic`);
        return NOTHING;
    }
  }
}
