// One instance in the real engine, without a store, moved by chance or by the steps of a finding.
import {
  completeJob,
  Instance,
  Run,
  startInstance,
  throwJobError,
  Token,
  triggerEvent,
} from '../../src/engine/index.js';
import { VARIABLES } from './random-drawing.js';

export class EngineRun {
  instance = new Instance(1);
  visited = new Set();

  constructor(process, chance, flowsOf = undefined) {
    const definition = { key: 1, keyText: '1', tenant: 't', version: 1, deployTime: 0, process };
    let blocks = 1;
    const record = (event) =>
      event.type === 'ElementActivated' && this.visited.add(process.elements[event.element].id);
    const host = {
      definitions: { get: () => definition },
      record,
      takeKeyBlock: () => ++blocks,
      random: chance.random,
    };
    Object.assign(this, { chance, host, probe: flowsOf && { holds: () => false, flowsOf } });
    this.command((run) => startInstance(run, { definition, variables: this.values() }));
  }

  values() {
    return Object.fromEntries(VARIABLES.map((name) => [name, this.chance.random() < 0.5]));
  }

  command(act) {
    const refusal = act(Object.assign(new Run(this.instance, 0, this.host), { probe: this.probe }));
    if (refusal) throw refusal;
  }

  get tokens() {
    return [...this.instance.items.values()].filter((item) => item instanceof Token);
  }

  get incidents() {
    return this.tokens.flatMap(({ incident }) => incident?.message ?? []);
  }

  get isDone() {
    return this.instance.state === 'COMPLETED';
  }

  /** What the outside world can do now, each with the step that stands for it. */
  get actions() {
    return this.tokens.flatMap((token) => {
      const { job, triggers = [], element } = token;
      const actions = triggers.map((trigger) => ({
        step: `fire ${trigger.element.id}`,
        act: (run) => {
          if ('dueAt' in trigger) run.emit({ type: 'TimerFired', timer: trigger.id });
          else run.emit({ type: 'SubscriptionTriggered', subscription: trigger.id, messageKey: undefined });
          return triggerEvent(run, token, trigger.element, {});
        },
      }));
      if (!job) return actions;
      actions.push({ step: `complete ${element.id}`, act: (run) => completeJob(run, job, this.values()) });
      let around = token;
      const catcherOf = ({ element: { catches } }) =>
        catches?.find(({ trigger }) => trigger.kind === 'error');
      while (around && !catcherOf(around)) around = around.parent;
      if (around) {
        const act = (run) => throwJobError(run, job, { code: 'E1', message: '' });
        actions.push({ step: `fire ${catcherOf(around).id}`, act });
      }
      return actions;
    });
  }

  /** Says whether there was anything to do. Completing is likelier than an event, so that runs end. */
  moveByChance() {
    const { actions } = this;
    const completions = actions.filter(({ step }) => step.startsWith('complete'));
    const action = this.chance.pick(
      completions.length > 0 && this.chance.random() < 0.6 ? completions : actions,
    );
    if (action) this.command(action.act);
    return action !== undefined;
  }

  /** Takes the steps of a finding. A split that they do not name yet stays undecided. */
  static replay(process, chance, steps) {
    const choices = steps.filter(({ action }) => action === 'choose');
    const run = new EngineRun(process, chance, ({ element }) => {
      const index = choices.findIndex(({ elementId }) => elementId === element.id);
      if (index < 0) return undefined;
      const [{ flowIds }] = choices.splice(index, 1);
      return element.outgoing.filter(({ id }) => flowIds.includes(id));
    });
    for (const { action, elementId } of steps) {
      if (action === 'start' || action === 'choose') continue;
      const found = run.actions.find(({ step }) => step === `${action} ${elementId}`);
      if (!found) return { run, failed: `${action} ${elementId}` };
      run.command(found.act);
    }
    return { run, failed: undefined };
  }
}
