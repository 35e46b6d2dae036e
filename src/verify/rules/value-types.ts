// Expressions that cannot have the type that their place, or the variable that they are written to, needs.
import { constantOf, inferType, type StaticType, typeNameOf } from '../../feel/index.js';
import { type Declaration, type Element, excerpt, parseSchedule, type TimerForm } from '../../model/index.js';
import { type Finding, isName, messageOf, type Value } from '../../protocol/index.js';
import { errorAt, sentence } from '../findings.js';
import { localsOf, type Need, type Use } from './uses.js';

/** These are stored as text, and text of the right form is converted to them. */
const TEXTUAL = ['string', 'date', 'time', 'dateTime', 'duration'];

const NEEDS: Record<Need, { readonly types: readonly StaticType[]; readonly wording: string }> = {
  boolean: { types: ['boolean'], wording: 'true or false' },
  list: { types: ['[]'], wording: 'a list' },
  count: { types: ['number'], wording: 'a whole number' },
  'count or boolean': { types: ['number', 'boolean'], wording: 'true, false or a whole number' },
  name: { types: TEXTUAL, wording: 'a short, non-empty string' },
  'correlation key': { types: [...TEXTUAL, 'number'], wording: 'a string or a number' },
  'lock key': { types: [...TEXTUAL, 'number', '[]'], wording: 'a string, a number or a list of them' },
  'timer date': { types: ['string', 'dateTime'], wording: 'a date and time' },
  'timer duration': { types: ['string', 'duration'], wording: 'a duration' },
  'timer cycle': { types: ['string'], wording: 'a repeating interval or a cron expression' },
};

/** Undefined too where a variable without a type hides the declared one. */
export function declarationOf(from: Element | undefined, name: string): Declaration | undefined {
  if (!from) return undefined;
  return (
    from.declarations?.get(name) ??
    (localsOf(from).includes(name) ? undefined : declarationOf(from.scope, name))
  );
}

export const staticTypeOf = ({ type }: Declaration): StaticType =>
  type.name.replace(/^(integer|real)/, 'number');

function mayFit(type: StaticType, declared: StaticType): boolean {
  if (type === 'any' || type === declared) return true;
  if (type.endsWith('[]') && declared.endsWith('[]')) return mayFit(type.slice(0, -2), declared.slice(0, -2));
  if (type === 'string') return TEXTUAL.includes(declared) || declared === 'binary';
  return declared === 'string' && TEXTUAL.includes(type);
}

function constantMisfit(value: Value, need: Need): string | undefined {
  if (value === null) return 'it is always null';
  if (need === 'name' && typeof value === 'string' && !isName(value)) return 'it is empty or too long';
  if (need.startsWith('count') && typeof value === 'number' && !(Number.isInteger(value) && value >= 0))
    return `it is ${value}`;
  if (!need.startsWith('timer') || typeof value !== 'string') return undefined;
  try {
    parseSchedule(need.slice('timer '.length) as TimerForm, value);
    return undefined;
  } catch (error) {
    return `'${excerpt(value)}' ${messageOf(error)}`;
  }
}

function misfitOf(
  element: Element,
  { expression, need, target, given, readsResult }: Use,
): string | undefined {
  const declaration = target && declarationOf(target.from, target.name);
  const typeOfName = (name: string): StaticType => {
    const declared = given?.includes(name) ? undefined : declarationOf(element, name);
    return declared && (!readsResult || element.declarations?.has(name)) ? staticTypeOf(declared) : 'any';
  };
  // Parsing again is the cost of this check, and most mappings have nothing to be checked against.
  if (!need && !declaration && expression.names.every((name) => typeOfName(name) === 'any')) return undefined;
  const inferred = inferType(expression, typeOfName);
  if (inferred.clashes[0]) return `${inferred.clashes[0]}, which always gives null`;
  const constant = constantOf(expression);
  const isKnown = inferred.type !== 'any' || constant === undefined || constant === null;
  const type = isKnown ? inferred.type : typeNameOf(constant).replace('list', 'any[]');
  const shown = type.replace('any[]', 'list');
  if (declaration) {
    const fits =
      constant === undefined
        ? mayFit(type, staticTypeOf(declaration))
        : declaration.type.convert(constant) !== undefined;
    if (!fits)
      return `gives a value of type ${shown}, but '${target.name}' is declared as ${declaration.type.name}`;
  }
  if (!need) return undefined;
  const { types, wording } = NEEDS[need];
  const fits = type === 'any' || types.includes(type.endsWith('[]') ? '[]' : type);
  const reason = fits ? constant !== undefined && constantMisfit(constant, need) : `its type is ${shown}`;
  return reason ? `must give ${wording}, but ${reason}` : undefined;
}

/** Mappings that are no expressions write their text, and a nested target or a loop decides the shape. */
function plainMisfits(element: Element): string[] {
  const { inputs = [], outputs = [], scope, behavior } = element;
  const misfits = [...inputs, ...outputs].flatMap(({ source, target: [name, ...path] }, index) => {
    const type = declarationOf(index < inputs.length ? element : scope, name)?.type;
    if (!type) return [];
    if (path.length > 0) return [`a mapping makes '${name}' a context, but it is declared as ${type.name}`];
    if (source.expression || type.convert(source.value) !== undefined) return [];
    return [
      `a mapping writes the text '${excerpt(source.value ?? '')}' to '${name}', which is declared as ${type.name}`,
    ];
  });
  const output = behavior.kind === 'multi-instance' ? behavior.loop.output : undefined;
  const type = output && declarationOf(scope, output.collection)?.type;
  if (type && !type.name.endsWith('[]'))
    misfits.push(
      `the output collection '${output.collection}' is a list, but it is declared as ${type.name}`,
    );
  return misfits;
}

export function checkTypes(element: Element, uses: readonly Use[]): Finding[] {
  const misfits = uses.flatMap((use) => {
    const misfit = misfitOf(element, use);
    return misfit ? [`${use.what} '${excerpt(use.expression.source)}' ${misfit}`] : [];
  });
  return [...misfits, ...plainMisfits(element)].map((misfit) =>
    errorAt(element, 'type-mismatch', sentence(misfit)),
  );
}
