// Prints the figures in docs/dmn.md. Run `npm run build` first.
import { compileDmn } from '../../dist/dmn/index.js';

const cell = (tag, text) => `<${tag}><text>${text}</text></${tag}>`;

function fileOf(count, condition) {
  const rules = Array.from(
    { length: count },
    (_, at) =>
      `<rule>${cell('inputEntry', condition(at))}${cell('inputEntry', '> 0')}${cell('outputEntry', at)}</rule>`,
  );
  const inputs = ['key', 'size'].map((name) => `<input>${cell('inputExpression', name)}</input>`);
  return `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="g"><decision id="d">
    <decisionTable>${inputs.join('')}<output/>${rules.join('')}</decisionTable></decision></definitions>`;
}

const cases = [
  ['10 rules of ranges', fileOf(10, (at) => `[${at}..${at + 1})`), 7],
  ['1,000 rules of ranges', fileOf(1000, (at) => `[${at}..${at + 1})`), 700],
  ['1,000 rules of strings', fileOf(1000, (at) => `"k${at}"`), 'k700'],
];
const RUNS = 2000;

// The best round is the least disturbed.
const best = cases.map(() => ({ compileMs: Infinity, evaluateMs: Infinity }));
for (let round = 0; round < 10; round++) {
  for (const [index, [, source, key]] of cases.entries()) {
    const context = { lookup: (name) => (name === 'key' ? key : 1), now: 0, random: Math.random };
    const start = performance.now();
    const [decision] = (await compileDmn('speed.dmn', source)).decisions;
    const compiled = performance.now();
    for (let run = 0; run < RUNS; run++)
      if (decision.evaluate(context).output === null) throw new Error('No match');
    best[index].evaluateMs = Math.min(best[index].evaluateMs, (performance.now() - compiled) / RUNS);
    best[index].compileMs = Math.min(best[index].compileMs, compiled - start);
  }
}
best.forEach(({ compileMs, evaluateMs }, index) =>
  console.log(
    `${compileMs.toFixed(1)} ms to compile\t${(evaluateMs * 1000).toFixed(1)} µs to evaluate\t${cases[index][0]}`,
  ),
);
