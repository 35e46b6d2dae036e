// A form-js schema as a tree of what bears on its data.
import { compileExpression, type Expression, FeelError } from '../../feel/index.js';
import {
  isVariables,
  messageOf,
  parseJson,
  TidemillError,
  type Value,
  type Variables,
} from '../../protocol/index.js';

export interface Component {
  readonly type: string;
  /** Where its value is, from the value of its parent. Empty for a group that only lays out. */
  readonly path: readonly string[];
  readonly label: string | null;
  /** Undefined for a field. */
  readonly children: readonly Component[] | undefined;
  readonly settings: Variables;
}

/** Reads a member of anything, as far as it is an object that has it. */
export function memberOf(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  return path.reduce(
    (from, name) => (isVariables(from) && Object.hasOwn(from, name) ? from[name] : undefined),
    value,
  );
}

const textOf = (value: Value | undefined): string => (typeof value === 'string' ? value : '');

function componentsOf({ components }: Variables): Component[] {
  return (Array.isArray(components) ? components : []).filter(isVariables).flatMap((settings) => {
    const type = textOf(settings.type);
    const isContainer = type === 'group' || type === 'dynamiclist';
    const path = textOf(isContainer ? settings.path : settings.key)
      .split('.')
      .filter(Boolean);
    // Old forms give their buttons a key.
    if ((path.length === 0 && type !== 'group') || type === 'button') return [];
    const label = textOf(settings.label) || textOf(settings.dateLabel) || textOf(settings.timeLabel) || null;
    return { type, path, label, children: isContainer ? componentsOf(settings) : undefined, settings };
  });
}

export class FormSchema {
  readonly components: readonly Component[];
  private readonly expressions = new Map<string, Expression | undefined>();

  constructor(source: string) {
    try {
      const form = parseJson(source);
      if (!isVariables(form)) throw new Error('it is not a JSON object');
      this.components = componentsOf(form);
    } catch (error) {
      throw new TidemillError('INVALID_STATE', `The form cannot be read: ${messageOf(error)}`);
    }
  }

  /** Undefined for one that is not valid FEEL, which a browser takes for null. */
  expression(source: string): Expression | undefined {
    if (!this.expressions.has(source)) {
      try {
        this.expressions.set(source, compileExpression(source));
      } catch (error) {
        if (!(error instanceof FeelError)) throw error;
        this.expressions.set(source, undefined);
      }
    }
    return this.expressions.get(source);
  }
}

const SCHEMAS = new WeakMap<object, FormSchema>();

export function schemaOf(form: { readonly schema: string }): FormSchema {
  let schema = SCHEMAS.get(form);
  if (!schema) SCHEMAS.set(form, (schema = new FormSchema(form.schema)));
  return schema;
}
