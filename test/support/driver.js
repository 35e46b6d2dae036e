// Moves an instance of any model along by chance, knowing only what it waits for.

export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  return { random, pick: (list) => list[Math.floor(random() * list.length)] };
}

const STEPS_MAX = 300;
const GUESSES_PER_ELEMENT = 30;
const KEYWORDS = /^(true|false|null|and|or|not|in|if|then|else|for|return|some|every|satisfies|between)$/;

/** Values for the names in an incident's message, taken from the literals beside them where there are any. */
function guess(message, { pick }) {
  const quoted = [...message.matchAll(/'([^']+)'/g)]
    .slice(1)
    .map(([, text]) => text)
    .join(' ');
  const texts = [...quoted.matchAll(/"([^"]*)"/g)].map(([, text]) => text);
  const numbers = [...quoted.matchAll(/\b\d+\b/g)].flatMap(([text]) =>
    [-1, 0, 1].map((more) => Number(text) + more),
  );
  const usual = /a list/.test(message)
    ? [['a', 'b']]
    : /a duration/.test(message)
      ? ['PT1M']
      : /a date/.test(message)
        ? ['2040-01-01T00:00:00Z']
        : [true, false, 'a', 1];
  const variables = {};
  for (const [path] of quoted.replace(/"[^"]*"/g, '').matchAll(/\b[a-z_]\w*(?:\.\w+)*\b(?!\()/gi)) {
    if (KEYWORDS.test(path)) continue;
    const names = path.split('.');
    const holder = names
      .slice(0, -1)
      .reduce((outer, name) => (outer[name] = typeof outer[name] === 'object' ? outer[name] : {}), variables);
    if (typeof holder[names.at(-1)] !== 'object')
      holder[names.at(-1)] = pick([...texts, ...numbers, ...usual]);
  }
  return variables;
}

export async function act({ mill, ...engine }, wait, chance) {
  const { kind, key, name, correlationKey, dueDate } = wait;
  if (kind === 'job') await mill.completeJob(key);
  else if (kind === 'message') await mill.publishMessage(name, { correlationKey });
  else if (kind === 'signal') await mill.broadcastSignal(name);
  else if (kind === 'timer') await engine.advanceTo(dueDate);
  else if (kind === 'condition')
    await mill.setVariables(wait.processInstanceKey, guess(`'' 'x' '${name}'`, chance));
  // The answer waits for the task's listeners, which are jobs for later steps.
  else if (kind === 'user-task') mill.completeUserTask(key).catch(() => {});
  else if (kind === 'ad-hoc') {
    const { items } = await mill.searchVariables(
      { filter: { scopeKey: key, name: 'adHocSubProcessElements' } },
      { truncate: false },
    );
    await mill.activateAdHoc(key, [chance.pick(JSON.parse(items[0].value)).elementId]);
  } else if (kind === 'incident') {
    await mill.setVariables((await mill.getIncident(key)).elementInstanceKey, guess(name, chance));
    await mill.resolveIncident(key);
  }
}

/** Throws if the instance is ever running with nothing to wait for. */
export async function drive(engine, instance, chance) {
  const guesses = new Map();
  const handles = { mill: engine.mill, advanceTo: (time) => engine.advanceTo(time) };
  for (let step = 0; ; step++) {
    const [state, waits] = [await instance.state(), await instance.waits()];
    if (state === 'ACTIVE' && waits.every(({ kind }) => kind === 'join'))
      throw new Error(`Instance ${instance.key} waits on nothing`);
    const open = waits.filter(
      ({ kind, elementId }) =>
        kind !== 'join' && (kind !== 'incident' || (guesses.get(elementId) ?? 0) < GUESSES_PER_ELEMENT),
    );
    if (open.length === 0 || step === STEPS_MAX) return { state, waits };
    // Mostly the main path, so that boundary events do not end every run early.
    const main = open.filter(({ eventId }) => eventId === null);
    const wait = chance.pick(main.length > 0 && chance.random() < 0.85 ? main : open);
    if (wait.kind === 'incident') guesses.set(wait.elementId, (guesses.get(wait.elementId) ?? 0) + 1);
    await act(handles, wait, chance);
  }
}
