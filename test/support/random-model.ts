// Random nested models of nearly every element that the engine runs.
import { defineProcess } from '../../src/builder/index.js';

export function randomModels({ random, pick }, { padding = 0, depth = 3, prefix = '', locks = false } = {}) {
  let count = 0;
  const id = (kind) => `${kind}${++count}`;
  const chance = (odds) => random() < odds;
  const job = () => ({ type: pick(['x', 'y']) });
  const condition = () => pick(['=true', '=false', '=modulo(n, 2) = 0', '=n > 2']);
  const trigger = () =>
    pick([
      () => ({ timer: { duration: `PT${++count}M` } }),
      () => ({ message: prefix + id('m'), correlationKey: '=key' }),
      () => ({ signal: prefix + id('s') }),
      () => ({ condition: `=${id('flag')} = true` }),
    ])();
  const repeats = () =>
    chance(0.7)
      ? {}
      : pick([
          {
            multiInstance: {
              collection: '=[1, 2]',
              element: 'item',
              sequential: chance(0.5),
              output: { collection: id('out'), element: '=item' },
            },
          },
          { multiInstance: { count: 3, completionCondition: '=numberOfCompletedInstances = 2' } },
          { loop: { while: '=true', max: 2 } },
        ]);
  const extras = () => ({
    ...repeats(),
    ...(chance(0.2) && { inputs: { local: '=n + 0.5' }, outputs: { n: '=n + 1' } }),
    ...(chance(0.15) && { listeners: [{ on: pick(['start', 'end']), ...job() }] }),
    ...(locks && chance(0.3) && { locks: [{ name: 'lock', key: '=key' }] }),
  });
  const called = [];

  function decorate(activity, level) {
    if (chance(0.2)) activity = activity.compensateWith((undo) => undo.serviceTask(id('undo'), job()));
    if (chance(0.25))
      activity = activity.boundary(id('on'), { ...trigger(), interrupting: chance(0.5) }, (path) =>
        sequence(path, level - 1).end(),
      );
    if (chance(0.15))
      activity = activity.boundary(
        id('caught'),
        pick([{ error: true }, { escalation: true, interrupting: false }]),
        (path) => sequence(path, 0).end(),
      );
    return activity;
  }

  function body(
    scope,
    level,
    ends = [{}, {}, {}, { terminate: true }, { escalation: 'UP' }, { error: 'E' }],
  ) {
    const ended = sequence(scope.start(), level).end(id('end'), pick(ends));
    if (!chance(0.25)) return ended;
    return ended.eventSubProcess(id('esp'), (sub) =>
      sequence(sub.start({ ...trigger(), interrupting: chance(0.5) }), level - 1).end(),
    );
  }

  const leaves = [
    (path, level) => decorate(path.serviceTask(id('task'), { ...job(), ...extras() }), level),
    (path, level) =>
      decorate(
        path.userTask(id('user'), {
          assignee: 'ann',
          listeners: chance(0.5) ? [{ on: pick(['creating', 'completing', 'canceling']), ...job() }] : [],
        }),
        level,
      ),
    (path) => path.scriptTask(id('script'), { expression: '=n + 1', resultVariable: 'n', ...repeats() }),
    (path) => path.catchEvent(id('catch'), trigger()),
    (path) => path.throwEvent(id('throw'), pick([{ compensate: true }, { escalation: 'UP' }])),
  ];
  const blocks = [
    (path, inner) => path.exclusiveGateway(id('xor'), (g) => g.when(condition(), inner).otherwise(inner)),
    (path, inner) => path.parallelGateway(id('and'), (g) => g.branch(inner).branch(inner)),
    (path, inner) =>
      path.inclusiveGateway(id('or'), (g) =>
        g.when(condition(), inner).when(condition(), inner).otherwise(inner),
      ),
    (path, inner) =>
      path
        .parallelGateway(id('and'), (g) => g.branch(inner).branch(inner).branch(inner))
        .merge(id('some'), { kind: 'complex', activation: 2 }),
    (path, inner) =>
      path.eventBasedGateway(id('race'), (g) =>
        g.on(id('first'), trigger(), inner).on(id('second'), trigger(), inner),
      ),
    (path, _inner, level) =>
      decorate(
        path.subProcess(id('sub'), extras(), (sub) => body(sub, level - 1)),
        level,
      ),
    (path, _inner, level) =>
      path
        .transaction(id('tx'), (tx) => body(tx, level - 1, [{}, { cancel: true }]))
        .boundary(id('cancelled'), { cancel: true }, (after) => sequence(after, 0).end()),
    (path, _inner, level) =>
      decorate(
        path.adHocSubProcess(id('hoc'), {}, (hoc) =>
          hoc.path((one) => one.serviceTask(id('tool'), job())).path((one) => one.userTask(id('tool'))),
        ),
        level,
      ),
    (path, _inner, level) => {
      const process = prefix + id('called');
      called.push(body(defineProcess(process), level - 1).build());
      return decorate(
        path.callActivity(id('call'), { process, ...(chance(0.3) ? { async: true } : extras()) }),
        level,
      );
    },
  ];

  function sequence(path, level) {
    for (let left = pick([1, 1, 2]); left > 0; left--) {
      path =
        level > 0 && chance(0.7)
          ? pick(blocks)(path, (branch) => sequence(branch, level - 1), level)
          : pick(leaves)(path, level);
    }
    return path;
  }

  const process = defineProcess(`${prefix}main`);
  // The same process with other indexes, to migrate to.
  const padded = {
    start: () =>
      Array.from({ length: padding }).reduce(
        (path, _, index) => path.task(`padding${index}`),
        process.start(),
      ),
  };
  const main = body(padded, depth, [{}]).eventSubProcess('rescue', (sub) => sub.start({ error: true }).end());
  return [main.build(), ...called];
}
