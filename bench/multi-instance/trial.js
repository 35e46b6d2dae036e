// One embedded engine runs instances whose one task repeats over a list, and checks the collected outputs.
import { contend } from '../harness/contender.js';
import { locateStore, MILL_OPTIONS } from '../sms/mill-trial.js';

const SMALL = 1000;
const LARGE = 100_000;
/** A sequential item is a whole commit, so fewer small runs fill the same time. */
const SMALL_RUNS = { parallel: 41, sequential: 5 };

const modelOf = (kind) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="definitions" targetNamespace="urn:bench">
  <process id="${kind}" isExecutable="true">
    <startEvent id="start"/>
    <sequenceFlow id="flow" sourceRef="start" targetRef="double"/>
    <serviceTask id="double">
      <extensionElements><zeebe:taskDefinition type="double"/></extensionElements>
      <multiInstanceLoopCharacteristics isSequential="${kind === 'sequential'}">
        <extensionElements>
          <zeebe:loopCharacteristics inputCollection="=items" inputElement="item"
            outputCollection="results" outputElement="=result"/>
        </extensionElements>
      </multiInstanceLoopCharacteristics>
    </serviceTask>
  </process>
</definitions>`;

async function microsPerItem(mill, kind, size) {
  const items = [...Array(size).keys()];
  const begin = performance.now();
  const { results } = (await mill.run(kind, { items }, { timeoutMs: 600_000 })).variables;
  const micros = ((performance.now() - begin) * 1000) / size;
  if (!items.every((item) => results[item] === item * 2))
    throw new Error(`The outputs of ${size} items are wrong`);
  return micros;
}

await contend(MILL_OPTIONS, async (values) => {
  const { createEngine } = await import('../../dist/index.js');
  const mill = await createEngine(await locateStore(values));
  // No `fetchVariables`: every job sees the whole list, as it does by default.
  mill.work('double', async (job) => ({ result: job.variables.item * 2 }), { concurrency: SMALL });
  const cases = [];
  for (const [kind, runs] of Object.entries(SMALL_RUNS)) {
    await mill.deploy([{ name: `${kind}.bpmn`, content: modelOf(kind) }]);
    const small = [];
    // The first half only warms up.
    for (let run = 0; run < 2 * runs; run++) small.push(await microsPerItem(mill, kind, SMALL));
    const smallMicros = small.slice(runs).sort((a, b) => a - b)[Math.floor(runs / 2)];
    cases.push({ kind, smallMicros, largeMicros: await microsPerItem(mill, kind, LARGE) });
  }
  await mill.close();
  return { correct: true, cases };
});
