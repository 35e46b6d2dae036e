import * as engine from '../engine/index.js';
import {
  ElementMapping,
  type Instance,
  type OperationRecord,
  Run,
  Token,
  type Work,
} from '../engine/index.js';
import type { Definition } from '../model/index.js';
import {
  type MappingInstruction,
  type MigrationPlan,
  type MigrationProposal,
  type MigrationTrial,
  type Principal,
  type Repair,
  TidemillError,
} from '../protocol/index.js';
import type { Position } from '../verify/index.js';
import type { RepairParts } from './repairs.js';

export interface TrialPlan {
  readonly targetProcessDefinitionKey: string;
  readonly mappingInstructions?: MappingInstruction[] | undefined;
}

const CAN_FINISH = { sound: 'yes', unsound: 'no', 'not proven': 'not proven' } as const;

function positionOf(token: Token): Position {
  const { element, joins, interrupted, process } = token;
  const children = token.children().filter((child) => child.process === process && child.state === 'active');
  return { element, joins, interrupted, children: children.map(positionOf) };
}

function findProcess(instance: Instance, key: string): Token | undefined {
  const token = instance.items.get(engine.idOfKey(instance, key) ?? -1);
  return token instanceof Token && token.process === token ? token : undefined;
}

const notActive = (key: string): TidemillError =>
  new TidemillError('NOT_FOUND', `There is no active process instance ${key}`);

/** Moves to another definition: its plan, its proposal and its dry run. */
export class Migrations {
  /** A batch gives the same instructions for each of its instances. */
  private readonly mappings = new WeakMap<readonly MappingInstruction[], Map<Definition, ElementMapping>>();

  constructor(private readonly parts: RepairParts) {}

  async validate(
    tenant: string,
    { targetProcessDefinitionKey, mappingInstructions }: MigrationPlan,
  ): Promise<void> {
    const { elements, flows } = (await this.target(tenant, targetProcessDefinitionKey)).process;
    const ids = new Set([...elements, ...flows].map(({ id }) => id));
    const stray = mappingInstructions.find(({ targetElementId }) => !ids.has(targetElementId));
    if (stray)
      throw new TidemillError('INVALID_ARGUMENT', `The target has no element '${stray.targetElementId}'`);
  }

  async plan(
    tenant: string,
    { targetProcessDefinitionKey, mappingInstructions }: MigrationPlan,
  ): Promise<(run: Run, process: Token) => Work> {
    const target = await this.target(tenant, targetProcessDefinitionKey);
    return (run, process) =>
      engine.planMigration(run, process, this.mappingOf(process.definition, target, mappingInstructions));
  }

  /** Makes the instance's own copy of its model, and maps what has the same id unless it is told otherwise. */
  async planChange(
    principal: Principal,
    key: string,
    change: Extract<Repair, { kind: 'change' }>,
    record: OperationRecord,
  ): Promise<(run: Run, process: Token) => Work> {
    const { ownership, versions } = this.parts;
    const base = await ownership.runtime.inspect(principal.tenant, key, (instance) =>
      engine.wasOperated(instance, key, record) ? undefined : findProcess(instance, key)?.definition,
    );
    const model = 'insert' in change ? { insert: change.insert } : { xml: change.xml };
    const variant = base && (await versions.variant(principal, base, model));
    return (run, process) => {
      if (!variant || process.definition.key !== base.key)
        throw new TidemillError('INVALID_STATE', `Process instance ${key} has been migrated meanwhile`);
      const { mappingInstructions: given = [] } = change;
      const proposed = engine
        .proposeMapping(base, variant)
        .mappingInstructions.filter(
          ({ sourceElementId }) => !given.some((other) => other.sourceElementId === sourceElementId),
        );
      return engine.planMigration(run, process, new ElementMapping(base, variant, [...given, ...proposed]));
    };
  }

  async propose(tenant: string, sourceKey: string, targetKey: string): Promise<MigrationProposal> {
    const source = await this.parts.catalog.findEvenDeleted(tenant, 'process', sourceKey);
    if (!source) throw new TidemillError('NOT_FOUND', `There is no process definition ${sourceKey}`);
    return engine.proposeMapping(source, await this.target(tenant, targetKey));
  }

  /** Migrates a copy of the instance, and asks the verifier about where that then stands. */
  async rehearse(tenant: string, key: string, plan: TrialPlan): Promise<MigrationTrial> {
    const { ownership, catalog } = this.parts;
    const target = await this.target(tenant, plan.targetProcessDefinitionKey);
    const copy = await ownership.runtime.inspect(
      tenant,
      key,
      (instance) =>
        findProcess(instance, key) &&
        engine.restoreSnapshot(
          instance.id,
          engine.readSnapshot(engine.writeSnapshot(instance)) as engine.Snapshot,
          catalog,
        ),
    );
    const process = copy && findProcess(copy, key);
    if (!copy || !process) throw notActive(key);
    const { mappingInstructions = engine.proposeMapping(process.definition, target).mappingInstructions } =
      plan;
    let block = copy.blocks?.at(-1) ?? copy.id;
    const host = {
      definitions: catalog,
      record: () => undefined,
      takeKeyBlock: () => ++block,
      random: Math.random,
    };
    const run = new Run(copy, ownership.clock.now(), host);
    try {
      engine.checkIsProcess(run, process);
      engine.planMigration(
        run,
        process,
        new ElementMapping(process.definition, target, mappingInstructions),
      )();
    } catch (error) {
      if (!(error instanceof TidemillError)) throw error;
      return { refusals: error.message.split('\n'), canFinish: null, problems: [], mappingInstructions };
    }
    const { checkFrom } = await import('../verify/index.js');
    const { verdict, problems } = await checkFrom(target.process, positionOf(process));
    return { refusals: [], canFinish: CAN_FINISH[verdict], problems, mappingInstructions };
  }

  private async target(tenant: string, key: string): Promise<Definition> {
    const target = await this.parts.catalog.find(tenant, 'process', { key });
    if (!target) throw new TidemillError('NOT_FOUND', `There is no released process definition ${key}`);
    return target;
  }

  private mappingOf(
    source: Definition,
    target: Definition,
    instructions: readonly MappingInstruction[],
  ): ElementMapping {
    const bySource = this.mappings.get(instructions) ?? new Map<Definition, ElementMapping>();
    let mapping = bySource.get(source);
    if (mapping?.target !== target)
      this.mappings.set(
        instructions,
        bySource.set(source, (mapping = new ElementMapping(source, target, instructions))),
      );
    return mapping;
  }
}
