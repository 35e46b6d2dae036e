// Random well-typed expressions must give what feelin gives. They keep to small integers, where binary and
// decimal arithmetic agree, and avoid the differences that docs/feel.md lists.
import { evaluate as feelin, unaryTest } from '@bpmn-io/feelin';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileExpression, compileUnaryTests, FeelError } from '../../src/feel/index.js';
import { contextOf, evaluate } from './evaluate.js';

type Source = fc.Arbitrary<string>;

function form(parts: TemplateStringsArray, ...holes: Source[]): Source {
  return fc.tuple(...holes).map((fills) => String.raw(parts, ...fills));
}

const digit = fc.nat(9).map(String);
// feelin gives null for a loop that counts to 0.
const positive = fc.integer({ min: 1, max: 9 }).map(String);
const ordering = fc.constantFrom('<', '<=', '>', '>=');
const comparator = fc.oneof(ordering, fc.constantFrom('=', '!='));
const range = fc
  .tuple(fc.constantFrom('[', '('), fc.nat(4), fc.integer({ min: 1, max: 4 }), fc.constantFrom(']', ')'))
  .map(([open, start, width, close]) => `${open}${start}..${start + width}${close}`);
const relation = fc.constantFrom('before', 'after', 'meets', 'met by', 'includes');

const sources = fc.letrec<Record<'number' | 'boolean' | 'string' | 'list', string>>((tie) => {
  const [number, boolean, string, list] = [tie('number'), tie('boolean'), tie('string'), tie('list')] as [
    Source,
    Source,
    Source,
    Source,
  ];
  const choose = (leaf: Source, ...forms: Source[]): Source =>
    fc.oneof({ maxDepth: 3, depthIdentifier: 'feel', depthSize: 'large' }, leaf, ...forms);
  return {
    number: choose(
      fc.oneof(digit, fc.constantFrom('m', 'n', 'box.size')),
      form`${number} + ${number}`,
      form`${number} - ${number}`,
      form`${number} * ${digit}`,
      form`-(${number})`,
      form`(if ${boolean} then ${number} else ${number})`,
      form`count(${list})`,
      form`sum(append(${list}, 1))`,
      form`max(${number}, ${number})`,
      form`abs(${number})`,
      form`modulo(${number}, 7)`,
      form`string length(${string})`,
      form`append(${list}, ${number})[-1]`,
      form`{p: ${number}, q: p + ${number}}.q`,
      form`(function(u, v) u - v)(${number}, ${number})`,
    ),
    boolean: choose(
      fc.constantFrom('true', 'false', 'flag'),
      form`${boolean} and ${boolean}`,
      form`${boolean} or ${boolean}`,
      form`not(${boolean})`,
      form`${number} ${comparator} ${number}`,
      form`${string} ${comparator} ${string}`,
      form`(${number} between ${digit} and 9)`,
      form`(${number} in ${range})`,
      form`(${number} in (${digit}, > ${digit}))`,
      form`(some e in ${list} satisfies e > ${number})`,
      form`(every e in ${list} satisfies e > ${number})`,
      form`list contains(${list}, ${number})`,
      form`contains(${string}, ${string})`,
      form`starts with(${string}, ${string})`,
      form`${relation}(${range}, ${range})`,
    ),
    string: choose(
      fc.constantFrom('"a"', '"Ab"', '"b a"', 'word'),
      form`${string} + ${string}`,
      form`upper case(${string})`,
      form`string(${number} + 1000)`,
      form`substring(${string} + "xy", 2, 2)`,
      form`substring after(${string}, "a")`,
      form`replace(${string}, "[ab]+", "-")`,
    ),
    list: choose(
      fc.constantFrom('xs', '[3, 1, 3]'),
      form`[${number}, ${number}]`,
      form`(for e in ${list} return e + ${number})`,
      form`(for k in ${digit}..${positive} return k)`,
      form`${list}[item > ${digit}]`,
      form`concatenate(${list}, ${list})`,
      form`reverse(${list})`,
      form`distinct values(${list})`,
      form`flatten([${list}, [${list}]])`,
      form`index of(${list}, ${digit})`,
      form`sort(${list}, function(u, v) u < v)`,
    ),
  };
});

const small = fc.integer({ min: -9, max: 9 });
const variables = fc.record(
  {
    m: small,
    n: small,
    flag: fc.boolean(),
    word: fc.stringMatching(/^[abA ]{1,4}$/),
    xs: fc.array(small, { minLength: 1, maxLength: 4 }),
    box: fc.record({ size: small }, { noNullPrototype: true }),
  },
  { noNullPrototype: true },
);

it.each(['number', 'boolean', 'string', 'list'] as const)(
  'agrees with feelin on expressions that give a %s',
  (type) => {
    fc.assert(
      fc.property(sources[type], variables, (source, scope) => {
        const actual = JSON.stringify(evaluate(source, scope));
        // As JSON, because feelin has a negative zero. On a copy, because its reverse() and sort() work in place.
        expect(actual).toBe(JSON.stringify(feelin(source, structuredClone(scope)).value));
      }),
      { seed: 2031, numRuns: 200 },
    );
  },
);

it('agrees with feelin on unary tests', () => {
  const tests = fc
    .array(fc.oneof(digit, range, form`${ordering} ${digit}`, form`? ${comparator} ${digit}`), {
      minLength: 1,
      maxLength: 3,
    })
    .map((each) => each.join(', '));
  fc.assert(
    fc.property(fc.oneof(tests, form`not(${tests})`), fc.nat(9), (source, input) => {
      expect(compileUnaryTests(source).test(input, contextOf())).toBe(
        unaryTest(source, { '?': input }).value,
      );
    }),
    { seed: 2031, numRuns: 300 },
  );
});

it('throws nothing but a FeelError, whatever the tokens', () => {
  const token = fc.constantFrom(
    ...'( ) [ ] { } , : . .. - ** < = ? @ " ` 1 "a" x null in and between if then else for return function instance of not'.split(
      ' ',
    ),
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 8 }), (tokens) => {
      try {
        compileExpression(tokens.join(' ')).evaluate(contextOf({ x: [1] }));
      } catch (error) {
        expect(error).toBeInstanceOf(FeelError);
      }
    }),
    { seed: 2031, numRuns: 2000 },
  );
});
