// Tasks against the schemas that their workers and tool agents have published.
import {
  compileExpression,
  constantOf,
  FeelError,
  inferType,
  type StaticType,
  typeNameOf,
} from '../../feel/index.js';
import type { Element, Mapping, Process } from '../../model/index.js';
import {
  type ContractVariable,
  type FindContract,
  type Finding,
  isVariables,
  type JobContract,
} from '../../protocol/index.js';
import { errorAt, listOf, warningAt } from '../findings.js';
import { localsOf } from './uses.js';
import { declarationOf, staticTypeOf } from './value-types.js';
import { writesOf } from './variables.js';

const CONNECTOR_TYPE = /^(io\.camunda[:.]|tidemill:)/;
const JSON_TYPES = new Map(
  Object.entries({ any: 'any', number: 'number', boolean: 'boolean', context: 'object' }),
);

/** As a job or a service sees it. Dates, durations and bytes are text there. */
const jsonTypeOf = (type: StaticType): string =>
  type.endsWith('[]') ? 'array' : (JSON_TYPES.get(type) ?? 'string');

const kindsOf = ({ types }: ContractVariable): string[] =>
  types.filter((type) => type !== 'null').map((type) => type.replace('integer', 'number'));

function fits(type: string, variable: ContractVariable): boolean {
  const kinds = kindsOf(variable);
  return type === 'any' || kinds.length === 0 || kinds.includes(type);
}

/** What a connector's task says that it sets, or undefined if it says nothing. */
function resultsOf({
  resultVariable,
  resultExpression,
}: Readonly<Record<string, string>>): string[] | undefined {
  const names = resultVariable?.trim() ? [resultVariable.trim()] : [];
  const source = resultExpression?.trim().replace(/^=/, '');
  if (!source) return names.length > 0 ? names : undefined;
  try {
    // Without a response, a context still has its names.
    const result = compileExpression(source).evaluate({ lookup: () => undefined, now: 0, random: () => 0 });
    return isVariables(result) ? [...names, ...Object.keys(result)] : names;
  } catch (error) {
    if (error instanceof FeelError) return names;
    throw error;
  }
}

export class ContractRule {
  private readonly contracts = new Map<Element, JobContract>();
  /** By variable: the JSON types that it is given. */
  private readonly outputs = new Map<string, Set<string>>();
  private readonly setOtherwise: Set<string>;

  private constructor(process: Process) {
    this.setOtherwise = new Set(process.elements.flatMap(writesOf));
  }

  static async of(process: Process, findContract: FindContract | undefined): Promise<ContractRule> {
    const rule = new ContractRule(process);
    for (const element of process.elements) {
      const { behavior } = element;
      if (behavior.kind !== 'job' || behavior.job.type.expression) continue;
      const { type, headers } = behavior.job;
      const contract = findContract && (await findContract(process.id, type.value, headers));
      const results = CONNECTOR_TYPE.test(type.value) ? resultsOf(headers) : undefined;
      const outputs =
        results?.map((name) => ({ name, types: [], isRequired: true })) ?? contract?.outputs ?? [];
      if (contract) rule.contracts.set(element, { ...contract, outputs });
      // With output mappings, a job's variables do not leave its task.
      if (!element.outputs) for (const output of outputs) rule.noteOutput(output);
    }
    return rule;
  }

  /** The variables that jobs are known to set. */
  get written(): Iterable<string> {
    return this.outputs.keys();
  }

  check(element: Element, isKnown: (name: string) => boolean): Finding[] {
    const contract = this.contracts.get(element);
    if (!contract) return [];
    const { subject, inputs, outputs, obstacle } = contract;
    const findings = obstacle === undefined ? [] : [warningAt(element, 'agent-unusable', obstacle)];
    const missing = inputs
      .filter(({ name, isRequired }) => isRequired && !isKnown(name))
      .map(({ name }) => name);
    if (missing.length > 0) {
      const message = `Nothing in the model maps, declares or sets ${listOf(missing)}, which ${subject} needs`;
      findings.push(warningAt(element, 'missing-input', message));
    }
    for (const input of inputs) {
      const { type, isCertain } = this.typeOfInput(element, input);
      if (fits(type, input)) continue;
      const message = `The input '${input.name}' is of type ${type}, but ${subject} takes ${kindsOf(input).join(' or ')}`;
      findings.push((isCertain ? errorAt : warningAt)(element, 'type-mismatch', message));
    }
    for (const output of outputs) {
      const declared = element.outputs
        ? element.declarations?.get(output.name)
        : declarationOf(element, output.name);
      if (!declared || fits(jsonTypeOf(staticTypeOf(declared)), output)) continue;
      const message = `'${output.name}' is declared as ${declared.type.name}, but ${subject} gives ${kindsOf(output).join(' or ')}`;
      findings.push(errorAt(element, 'type-mismatch', message));
    }
    return findings;
  }

  private noteOutput(output: ContractVariable): void {
    const kinds = kindsOf(output);
    this.outputs.set(
      output.name,
      new Set([...(this.outputs.get(output.name) ?? []), ...(kinds.length > 0 ? kinds : ['any'])]),
    );
  }

  /** The type that the model's jobs agree on. It is not certain, since a start or a message may bring the variable too. */
  private typeFromJobs(element: Element, name: string): string {
    for (let scope: Element | undefined = element; scope; scope = scope.scope)
      if (localsOf(scope).includes(name)) return 'any';
    const [only = 'any', ...others] = this.outputs.get(name) ?? [];
    return others.length > 0 || this.setOtherwise.has(name) ? 'any' : only;
  }

  private typeOfInput(
    element: Element,
    { name, isRequired }: ContractVariable,
  ): { type: string; isCertain: boolean } {
    const mapping = element.inputs?.findLast(({ target }) => target[0] === name);
    const declared = declarationOf(element, name);
    // An optional input that is not mapped may share its name with a variable by chance.
    if (declared)
      return { type: jsonTypeOf(staticTypeOf(declared)), isCertain: isRequired || mapping !== undefined };
    if (!mapping) return { type: isRequired ? this.typeFromJobs(element, name) : 'any', isCertain: false };
    const type = typeOfMapping(element, mapping);
    const copied = mapping.source.expression?.source.trim();
    if (type !== 'any' || copied === undefined || !element.scope) return { type, isCertain: true };
    const isOwn = copied !== name && localsOf(element).includes(copied);
    return { type: isOwn ? 'any' : this.typeFromJobs(element.scope, copied), isCertain: false };
  }
}

function typeOfMapping(element: Element, { source, target }: Mapping): string {
  if (target.length > 1) return 'object';
  if (!source.expression) return source.value === null ? 'any' : 'string';
  const { type } = inferType(source.expression, (name) => {
    // The mapping's own target does not exist yet, so that name is still the outer variable's.
    const declared = declarationOf(name === target[0] ? element.scope : element, name);
    return declared ? staticTypeOf(declared) : 'any';
  });
  const constant = type === 'any' ? (constantOf(source.expression) ?? null) : null;
  return jsonTypeOf(constant === null ? type : typeNameOf(constant).replace('list', 'any[]'));
}
