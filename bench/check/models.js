// The models that the check is timed on. An element's kind follows from its id.

const TAGS = {
  start: (id) => `<startEvent id="${id}"/>`,
  end: (id) => `<endEvent id="${id}"/>`,
  kill: (id) => `<endEvent id="${id}"><terminateEventDefinition/></endEvent>`,
  and: (id) => `<parallelGateway id="${id}"/>`,
  or: (id) => `<inclusiveGateway id="${id}"/>`,
  xor: (id) => `<exclusiveGateway id="${id}"/>`,
  task: (id) =>
    `<serviceTask id="${id}"><extensionElements><zeebe:taskDefinition type="work"/></extensionElements></serviceTask>`,
  // `late3` is on `task3`.
  late: (id) =>
    `<boundaryEvent id="${id}" attachedToRef="${id.replace('late', 'task')}"><timerEventDefinition>` +
    '<timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>',
};

/** Each path is ids with spaces between them. Every flow of a choice has a condition of its own. */
function model(name, expected, ...paths) {
  const rows = paths.flat(Infinity).map((path) => path.split(' '));
  const ids = [...new Set(rows.flat())];
  const pairs = rows.flatMap((row) => row.slice(1).map((to, index) => [row[index], to]));
  const flows = pairs.map(([from, to], index) => {
    const isChoice = /^x?or/.test(from) && pairs.filter(([other]) => other === from).length > 1;
    const condition = isChoice ? `<conditionExpression>=amount${index} > 100</conditionExpression>` : '';
    return `<sequenceFlow id="flow${index}" sourceRef="${from}" targetRef="${to}">${condition}</sequenceFlow>`;
  });
  const content =
    '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" ' +
    'id="models" targetNamespace="urn:bench"><process id="bench" isExecutable="true">' +
    `${ids.map((id) => TAGS[/^[a-z]+/.exec(id)[0]](id)).join('')}${flows.join('')}</process></definitions>`;
  return { name, expected, elements: ids.length, resource: { name: 'bench.bpmn', content } };
}

const times = (count, path) => Array.from({ length: count }, (_, n) => path(n));
const wide = (split, join, count, branch) => [`start ${split}`, `${join} end`, times(count, branch)];

/** Eleven elements: a parallel block with a choice and a time-out in it, which may be done again. */
const stage = (n) => [
  `${n === 0 ? 'start' : `xorAgain${n - 1}`} xorEnter${n} andFork${n} task${n} xorMerge${n} andJoin${n} xorAgain${n} xorEnter${n}`,
  `late${n} xorMerge${n}`,
  `andFork${n} xorPick${n} taskA${n} xorMerge${n}B andJoin${n}`,
  `xorPick${n} xorMerge${n}B`,
];

export const CASES = [
  { ...model('5 tasks in a row', 'sound', 'start task1 task2 task3 task4 task5 end'), runs: 301 },
  model(
    '25 parallel branches',
    'sound',
    wide('and1', 'and2', 25, (n) => `and1 task${n} taskB${n} and2`),
  ),
  model(
    '25 parallel branches with choices',
    'sound',
    wide('and1', 'and2', 25, (n) => [`and1 xor${n} task${n} xorB${n} and2`, `xor${n} taskB${n} xorB${n}`]),
  ),
  model(
    '25 parallel branches with boundary events',
    'sound',
    wide('and1', 'and2', 25, (n) => [`and1 task${n} xor${n} and2`, `late${n} taskB${n} xor${n}`]),
  ),
  model(
    '25 inclusive branches',
    'sound',
    wide('or1', 'or2', 25, (n) => `or1 task${n} taskB${n} or2`),
  ),
  model(
    '25 inclusive branches into a parallel join',
    'unsound',
    wide('or1', 'and2', 25, (n) => `or1 task${n} and2`),
  ),
  model(
    '25 parallel branches into a merge',
    'unsound',
    wide('and1', 'xor1', 25, (n) => `and1 task${n} xor1`),
  ),
  model('50 stages with loops, forks and time-outs', 'sound', times(50, stage), 'xorAgain49 end'),
  model(
    '500 parallel branches',
    'sound',
    wide('and1', 'and2', 500, (n) => `and1 task${n} and2`),
  ),
  model(
    '250 inclusive branches',
    'sound',
    wide('or1', 'or2', 250, (n) => `or1 task${n} taskB${n} or2`),
  ),
  {
    ...model(
      '25 branches that may skip their join, and one that terminates',
      'not proven',
      'and1 task0 kill',
      wide('and1', 'and2', 25, (n) => [`and1 xor${n} and2`, `xor${n} end`]),
    ),
    runs: 3,
  },
];
