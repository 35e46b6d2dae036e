// Random models: nested blocks that are sound, and then some slips of the kind that people make.
import { expression, flow, tag } from '../support/bpmn.js';
import { boundary, draw, error, escalation, file, once, signal } from './drawing.js';

const LOOP = tag(
  'multiInstanceLoopCharacteristics',
  { isSequential: true },
  expression('loopCardinality', '1'),
);
export const VARIABLES = ['v0', 'v1', 'v2', 'v3', 'v4', 'v5'];

class Scope {
  nodes = new Map();
  flows = [];

  constructor(maker, depth) {
    Object.assign(this, { maker, depth });
  }

  add(kind, write = undefined) {
    const id = `${kind}${this.maker.count++}`;
    this.nodes.set(id, { kind, write });
    return id;
  }

  join(...ids) {
    for (const [index, to] of ids.slice(1).entries()) this.flows.push([ids[index], to]);
    return ids.at(-1);
  }

  /** Appends a block after `from`, and gives its last element. */
  block(from, size) {
    const { pick } = this.maker;
    if (size < 2) return this.join(from, this.add('task'));
    const kind = pick([
      'row',
      'row',
      'xor',
      'and',
      'and',
      'or',
      'or',
      'race',
      'complex',
      'loop',
      'boundary',
      'side',
      'sub',
      'exit',
      'link',
    ]);
    if (kind === 'row') return this.block(this.block(from, size >> 1), size >> 1);
    if (kind === 'sub' && this.depth < 2) return this.subProcess(from, size);
    if (kind === 'boundary' || kind === 'side' || kind === 'sub')
      return this.attach(
        this.join(from, this.add('task')),
        pick([once(), signal(), error('E1')]),
        kind === 'side',
        size,
      );
    if (kind === 'link') {
      const link = tag('linkEventDefinition', { name: `link${this.maker.count}` });
      this.join(
        from,
        this.add('jump', (id) => tag('intermediateThrowEvent', { id }, link)),
      );
      return this.block(
        this.add('land', (id) => tag('intermediateCatchEvent', { id }, link)),
        size - 1,
      );
    }
    if (kind === 'loop') {
      const head = this.join(from, this.add('xor'));
      const tail = this.join(this.block(this.join(head, this.add('task')), size - 1), this.add('xor'));
      this.join(tail, head);
      return tail;
    }
    if (kind === 'exit') {
      const split = this.join(from, this.add('xor'));
      const last = pick([true, false]) ? split : this.block(split, 1);
      const exit = pick(['kill', this.catches ?? 'kill']);
      // This escalation does not interrupt, so its scope is ended after it.
      this.join(
        exit === 'escalate' ? this.join(last, this.add(exit)) : last,
        this.add(exit === 'escalate' ? 'kill' : exit),
      );
      return this.block(split, size - 1);
    }
    const split = this.join(from, this.add(kind === 'complex' ? 'and' : kind));
    const join = this.add(kind === 'race' ? 'xor' : kind);
    const count = pick([2, 2, 3]);
    for (let branch = 0; branch < count; branch++) {
      const first = kind === 'race' ? this.join(split, this.add('wait')) : split;
      this.join(this.block(first, Math.floor(size / count)), join);
    }
    return join;
  }

  attach(activity, definition, isSide, size) {
    const stays = isSide && !definition.includes('error');
    const event = this.add('edge', (id) => boundary(id, activity, definition, !stays));
    const last = this.block(event, size >> 1);
    if (stays && (definition !== once() || this.maker.pick([true, false]))) {
      this.join(last, this.add('end'));
      return activity;
    }
    const merge = this.join(last, this.add(stays ? 'or' : 'xor'));
    return this.join(activity, merge);
  }

  subProcess(from, size) {
    const { pick } = this.maker;
    const inner = new Scope(this.maker, this.depth + 1);
    inner.catches = pick([undefined, 'fail', 'escalate', 'alarm']);
    const body = [pick(['', '', LOOP]), inner.fill(size - 1)];
    const id = this.join(
      from,
      this.add('sub', (own) => tag('subProcess', { id: own }, body)),
    );
    if (![...inner.nodes.values()].some(({ kind }) => kind === inner.catches)) return id;
    return this.attach(
      id,
      inner.catches === 'fail' ? error('E1') : escalation(),
      inner.catches === 'escalate',
      2,
    );
  }

  slip() {
    const { pick } = this.maker;
    const having = (...kinds) => [...this.nodes].filter(([, { kind }]) => kinds.includes(kind));
    const gateway = pick(having('xor', 'and', 'or'));
    const way = pick(['retype', 'retype', 'rewire', 'add']);
    if (way === 'retype' && gateway) {
      gateway[1].kind = pick(['xor', 'and', 'or']);
      return;
    }
    const target = pick(having('task', 'xor', 'and', 'or', 'end'))[0];
    const old = pick(this.flows.filter(([from]) => this.nodes.get(from).kind !== 'race'));
    const from = way === 'add' && gateway ? gateway[0] : old[0];
    if (way !== 'add') this.flows.splice(this.flows.indexOf(old), 1);
    // Through a task, so that a new loop waits.
    this.join(from, this.add('task'), target);
  }

  fill(size, opening = undefined) {
    const { pick, random, slipRate } = this.maker;
    this.join(this.block(this.add('start', opening), size), this.add('end'));
    if (this.depth < 2 && random() < 0.15) {
      const opening = (id) => tag('startEvent', { id, isInterrupting: pick([true, false]) }, signal('pong'));
      const body = new Scope(this.maker, this.depth + 1).fill(size >> 1, opening);
      this.add('handler', (id) => tag('subProcess', { id, triggeredByEvent: true }, body));
    }
    while (random() < slipRate) this.slip();
    const leaving = (id) => this.flows.filter(([from]) => from === id);
    const chooses = (id) => ['xor', 'or'].includes(this.nodes.get(id).kind) && leaving(id).length > 1;
    const idOf = (pair) => `flow${this.maker.flowIds.get(pair)}`;
    for (const pair of this.flows) this.maker.flowIds.set(pair, this.maker.count++);
    const nodes = [...this.nodes].map(([id, { kind, write }]) => {
      const gateway = { xor: 'exclusiveGateway', or: 'inclusiveGateway', and: 'parallelGateway' }[kind];
      if (gateway) return tag(gateway, { id, default: chooses(id) ? idOf(leaving(id).at(-1)) : undefined });
      if (kind === 'complex')
        return tag('complexGateway', { id }, expression('activationCondition', pick(['1', '2'])));
      if (kind === 'alarm') return tag('endEvent', { id }, escalation());
      if (kind === 'escalate') return tag('intermediateThrowEvent', { id }, escalation());
      return write?.(id) ?? draw(id);
    });
    // Two flows of one gateway never share a variable, which could make one of them impossible.
    const condition = (pair) =>
      pick(['=random number() < 0.5', `=${VARIABLES[leaving(pair[0]).indexOf(pair)] ?? 'v0 != v1'}`]);
    const flows = this.flows.map((pair) =>
      flow(...pair, chooses(pair[0]) ? condition(pair) : undefined, idOf(pair)),
    );
    return [nodes, flows];
  }
}

/** With a `slipRate` of 0 the model is sound. */
export function randomFile({ random, pick }, size, slipRate) {
  const maker = { random, pick, slipRate, count: 0, flowIds: new Map() };
  return file(new Scope(maker, 0).fill(size));
}
