// Prints the figures in docs/feel.md. Run `npm run build` first.
import { compileExpression, FeelError, toValue } from '../../dist/feel/index.js';

const variables = new Map(Object.entries({ offer: { id: 7 }, cdr: { parts: 3, price: 0.15 } }));
const context = { lookup: (name) => variables.get(name), now: Date.now(), random: Math.random };

function nanosPerRun(source, runs) {
  const expression = compileExpression(source);
  const start = process.hrtime.bigint();
  for (let run = 0; run < runs; run++) {
    try {
      toValue(expression.evaluate(context));
    } catch (error) {
      if (!(error instanceof FeelError)) throw error;
    }
  }
  return Number(process.hrtime.bigint() - start) / runs;
}

const cases = [
  ['offer != null and cdr.parts > 1', 200_000],
  ['cdr.price * cdr.parts + 0.05', 200_000],
  ['cdr.parts / 7', 10_000],
  ['{id: offer.id, due: now() + @"PT1H"}', 10_000],
  ['for i in 1..100000 return {n: i}', 1],
  ['for i in 1..2000000000 return i', 1],
];

// Taking turns keeps the JIT from specialising on one expression. The best round is the least disturbed.
const best = cases.map(() => Infinity);
for (let round = 0; round < 10; round++) {
  cases.forEach(([source, runs], index) => (best[index] = Math.min(best[index], nanosPerRun(source, runs))));
}
cases.forEach(([source], index) => console.log(`${Math.round(best[index])} ns\t${source}`));
