// Holds submitted variables to a form, and gives what the form would have submitted.
import { FeelError, pooled, toValue } from '../../feel/index.js';
import {
  type FormProblem,
  isVariables,
  parseJson,
  setProperty,
  stringifyJson,
  TidemillError,
  type Value,
  type Variables,
} from '../../protocol/index.js';
import { TASK_LIMITS } from '../limits.js';
import { findFault, isBlank, type Surroundings } from './field-rules.js';
import { type Component, type FormSchema, memberOf } from './schema.js';

/** Computed fields and conditions can depend on one another, so the form is gone through until it is at rest. */
const ROUNDS_MAX = 10;

export interface Submission {
  readonly given: Variables;
  /** The variables that the form is filled from. */
  readonly current: Variables;
  readonly now: number;
  /** Whether a variable that the form does not have may be set all the same. */
  readonly allowsOther: (name: string) => boolean;
}

export interface Judgement {
  readonly variables: Variables;
  readonly problems: FormProblem[];
}

/** The whole form, or one row of a list. */
interface Row {
  readonly given: Value | undefined;
  readonly current: Value | undefined;
  /** What expressions see of it. */
  readonly seen: Value;
  readonly parent: Row | undefined;
  readonly indexes: number[];
  readonly name: string;
  readonly result: Variables;
  /** Whether each dotted path leads to a value, or only to further paths. */
  readonly paths: Map<string, 'value' | 'group'>;
}

type Lock = 'hidden' | 'disabled' | 'read-only' | undefined;

/** As JSON, which is how a browser got the value and gives it back. */
const isSame = (a: Value | undefined, b: Value | undefined): boolean =>
  stringifyJson(a ?? null) === stringifyJson(b ?? null);

/** An object that is written to keeps the members that it has now. */
function put(
  into: Variables,
  current: Value | undefined,
  [name = '', ...rest]: readonly string[],
  value: Value,
): void {
  if (rest.length === 0) return setProperty(into, name, value);
  const kept = memberOf(current, name);
  const inner = memberOf(into, name) ?? kept;
  const copy = isVariables(inner) ? { ...inner } : {};
  setProperty(into, name, copy);
  put(copy, kept, rest, value);
}

/** The paths of the fields that tell a list's rows apart, since nobody can change them. */
function fixedPaths(components: readonly Component[], prefix: readonly string[] = []): string[][] {
  return components.flatMap(({ type, path, children, settings }) => {
    if (type === 'group') return fixedPaths(children ?? [], [...prefix, ...path]);
    const isFixed = !children && settings.readonly === true && !settings.disabled && !settings.conditional;
    return isFixed ? [[...prefix, ...path]] : [];
  });
}

class Round {
  readonly problems: FormProblem[] = [];
  readonly root: Row;
  private valueCount = 0;

  constructor(
    private readonly schema: FormSchema,
    private readonly submission: Submission,
    private readonly data: Variables,
  ) {
    const { given, current } = submission;
    this.root = {
      given,
      current,
      seen: data,
      parent: undefined,
      indexes: [],
      name: '',
      result: {},
      paths: new Map(),
    };
    this.fill(this.root, schema.components);
  }

  private fill(row: Row, components: readonly Component[]): void {
    this.visit(row, components, [], undefined);
    this.findStrays(row, row.given, []);
  }

  private report(row: Row, path: readonly string[], label: string | null, message: string): void {
    if (this.problems.length < TASK_LIMITS.formProblemsMax)
      this.problems.push({ field: (row.name + path.join('.')).slice(0, 300), label, message });
  }

  private count(): void {
    if (++this.valueCount > TASK_LIMITS.formValuesMax)
      throw new TidemillError(
        'INVALID_ARGUMENT',
        `A form may have at most ${TASK_LIMITS.formValuesMax} values`,
      );
  }

  private around({ seen, parent, indexes }: Row): Surroundings {
    const special: Variables = { this: seen, parent: parent?.seen ?? null, i: indexes };
    // Variables hide `this`, `parent` and `i`, which are then reached as `_this_` and so on.
    const lookup = (name: string): Value | undefined =>
      memberOf(special, /^_(\w+)_$/.exec(name)?.[1] ?? '') ??
      memberOf(this.data, name) ??
      memberOf(special, name);
    const context = { lookup, now: this.submission.now, random: () => 0 };
    const resolve = (setting: Value | undefined): Value | undefined =>
      typeof setting === 'string' && setting.startsWith('=')
        ? toValue(this.schema.expression(setting.slice(1))?.evaluate(context) ?? null)
        : setting;
    return { resolve, variable: (name) => memberOf(this.data, name) };
  }

  private visit(row: Row, components: readonly Component[], prefix: readonly string[], outer: Lock): void {
    const around = this.around(row);
    for (const component of components) {
      const { type, settings, children = [] } = component;
      const path = [...prefix, ...component.path];
      this.count();
      let lock = outer;
      if (around.resolve(memberOf(settings, 'conditional', 'hide')) === true) lock ??= 'hidden';
      else if (settings.disabled === true) lock ??= 'disabled';
      else if (around.resolve(settings.readonly) === true) lock ??= 'read-only';
      for (let length = 1; length < path.length; length++)
        row.paths.set(path.slice(0, length).join('.'), 'group');
      if (type === 'group') {
        this.visit(row, children, path, lock);
        continue;
      }
      const dotted = path.join('.');
      // Forms often have several fields for one value, of which a condition shows one.
      if (lock && row.paths.get(dotted) === 'value') continue;
      if (!lock) this.forgive(row, dotted);
      row.paths.set(dotted, 'value');
      if (lock) this.keep(row, component, path, lock);
      else if (type === 'expression')
        put(row.result, row.current, path, around.resolve(settings.expression) ?? null);
      else if (type === 'dynamiclist') this.fillList(row, component, path);
      else this.take(row, component, path, around);
    }
  }

  /** Takes back the complaint of a locked field, when an open one has the same value. */
  private forgive(row: Row, dotted: string): void {
    const index = this.problems.findIndex(
      ({ field, message }) => field === row.name + dotted && message.endsWith('changed'),
    );
    if (index >= 0) this.problems.splice(index, 1);
  }

  private keep(row: Row, field: Component, path: readonly string[], lock: NonNullable<Lock>): void {
    const [given, current] = [memberOf(row.given, ...path), memberOf(row.current, ...path)];
    const shown = current ?? (lock === 'read-only' ? field.settings.defaultValue : undefined);
    if (
      given !== undefined &&
      !isBlank(given, field) &&
      !isSame(given, shown) &&
      !this.echoes(field, given, shown)
    )
      this.report(row, path, field.label, `is ${lock}, and cannot be changed`);
    if (shown !== undefined && (row.parent || current === undefined))
      put(row.result, row.current, path, shown);
  }

  /** A browser gives back a value in the type of its control, and of a list only the members that it shows. */
  private echoes({ children }: Component, given: Value, shown: Value | undefined): boolean {
    if (children) return Array.isArray(given) && Array.isArray(shown) && given.length === shown.length;
    const [a, b] = [given, shown ?? null].map((value) =>
      typeof value === 'string' ? value : stringifyJson(value),
    );
    return a === b;
  }

  private take(row: Row, field: Component, path: readonly string[], around: Surroundings): void {
    const [given, current] = [memberOf(row.given, ...path), memberOf(row.current, ...path)];
    const value = given === undefined ? (current ?? field.settings.defaultValue) : given;
    // Dates and the like are checked in the form in which a browser has them.
    const isPlain = typeof value !== 'object' || value === null || Array.isArray(value) || isVariables(value);
    const fault = findFault(isPlain ? value : (parseJson(stringifyJson(value)) as Value), field, around);
    if (fault) this.report(row, path, field.label, fault);
    if (value !== undefined) put(row.result, row.current, path, value);
  }

  private fillList(row: Row, list: Component, path: readonly string[]): void {
    const { settings, children = [], label } = list;
    const stored = memberOf(row.current, ...path);
    const current = Array.isArray(stored) ? stored : undefined;
    const given = memberOf(row.given, ...path) ?? current ?? [];
    if (!Array.isArray(given) || !given.every(isVariables))
      return this.report(row, path, label, 'must be a list of rows');
    const isFixed = settings.allowAddRemove !== true;
    const length =
      current?.length ?? (typeof settings.defaultRepetitions === 'number' ? settings.defaultRepetitions : 1);
    if (isFixed && given.length !== length) return this.report(row, path, label, `must have ${length} rows`);
    const originalOf = isFixed
      ? (_: Value, index: number) => current?.[index]
      : this.matcher(children, current ?? []);
    const rows = given.map((item, index): Variables => {
      this.count();
      const original = originalOf(item, index);
      const seenList = memberOf(row.seen, ...path);
      const inner: Row = {
        given: item,
        current: original,
        seen: (Array.isArray(seenList) ? seenList[index] : undefined) ?? item,
        parent: row,
        indexes: [...row.indexes, index + 1],
        name: `${row.name}${path.join('.')}[${index + 1}].`,
        result: isVariables(original) ? { ...original } : {},
        paths: new Map(),
      };
      this.fill(inner, children);
      return inner.result;
    });
    put(row.result, row.current, path, rows);
  }

  /** Where rows come and go, a row is one that was there if its read-only fields, or all its values, say so. */
  private matcher(
    fields: readonly Component[],
    current: readonly Value[],
  ): (row: Value) => Value | undefined {
    const paths = fixedPaths(fields);
    const markOf = (row: Value): string =>
      stringifyJson(paths.length > 0 ? paths.map((path) => memberOf(row, ...path) ?? '') : row);
    const unused = new Map<string, Value[]>();
    for (const row of current.toReversed())
      if (!unused.get(markOf(row))?.push(row)) unused.set(markOf(row), [row]);
    return (row) => unused.get(markOf(row))?.pop();
  }

  private findStrays(row: Row, given: Value | undefined, prefix: readonly string[]): void {
    for (const [name, value] of Object.entries(isVariables(given) ? given : {})) {
      const path = [...prefix, name];
      const kind = name.includes('.') ? undefined : row.paths.get(path.join('.'));
      const current = memberOf(row.current, ...path);
      if (kind === 'value') continue;
      if (kind === 'group' && isVariables(value)) this.findStrays(row, value, path);
      else if (kind === 'group') this.report(row, path, null, 'must be an object');
      else if (!row.parent && prefix.length === 0 && this.submission.allowsOther(name))
        setProperty(row.result, name, value);
      else if (current === undefined || !isSame(value, current))
        this.report(row, path, null, 'is not a field of the form');
    }
  }
}

export function judge(schema: FormSchema, submission: Submission): Judgement {
  const { current } = submission;
  try {
    return pooled(() => {
      for (let count = 1, values = submission.given; ; count++) {
        // Only what the last round let through is believed, so a forged value cannot switch a rule off.
        const { root, problems } = new Round(schema, submission, { ...current, ...values });
        if (isSame(root.result, values)) return { variables: root.result, problems };
        if (count === ROUNDS_MAX)
          throw new FeelError('its conditions and computed fields never come to rest');
        values = root.result;
      }
    });
  } catch (error) {
    if (!(error instanceof FeelError)) throw error;
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `The form cannot be checked with these values: ${error.message}`,
    );
  }
}
