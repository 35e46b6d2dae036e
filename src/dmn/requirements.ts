// The edges of the graph: what each element requires, with dangling references and cycles refused.
import { DMN_LIMITS } from './limits.js';
import type { Reader } from './reader.js';
import { child, children, type DmnNode, tagOf, text } from './xml.js';

export type Requirements = ReadonlyMap<DmnNode, readonly DmnNode[]>;

/** The holder, the reference inside it, and what that must point to. */
const REFERENCES = [
  ['informationRequirement', 'requiredDecision', 'decision'],
  ['informationRequirement', 'requiredInput', 'inputData'],
  ['knowledgeRequirement', 'requiredKnowledge', 'businessKnowledgeModel'],
] as const;

/** Stops at the depth limit, so the recursion is bounded whatever the file holds. */
function checkChains(requirements: Requirements, reader: Reader): void {
  const { requirementDepthMax } = DMN_LIMITS;
  const heights = new Map<DmnNode, number>();
  const path: DmnNode[] = [];
  const heightOf = (node: DmnNode): number => {
    const known = heights.get(node);
    if (known !== undefined) return known;
    if (path.includes(node)) {
      const cycle = [...path.slice(path.indexOf(node)), node].map(({ id }) => id).join(' → ');
      reader.report('invalid', node, `the requirements form a cycle: ${cycle}`);
      return 0;
    }
    if (path.length >= requirementDepthMax) return Infinity;
    path.push(node);
    let height = 1;
    for (const required of requirements.get(node) ?? []) height = Math.max(height, heightOf(required) + 1);
    path.pop();
    heights.set(node, height);
    return height;
  };
  const tooDeep = [...requirements.keys()].find((node) => heightOf(node) > requirementDepthMax);
  if (tooDeep)
    reader.report('invalid', tooDeep, `its requirements are more than ${requirementDepthMax} deep`);
}

export function readRequirements(root: DmnNode, reader: Reader): Requirements {
  const elements = children(root, 'drgElement');
  const byId = new Map(elements.map((node) => [node.id, node]));

  function resolve(reference: DmnNode, expected: string): DmnNode[] {
    const href = text(reference, 'href') ?? '';
    const hash = href.lastIndexOf('#');
    const target = byId.get(href.slice(hash + 1));
    const what = `<${expected}> '${href}'`;
    if (hash > 0 && href.slice(0, hash) !== text(root, 'namespace')) {
      reader.report(
        'unsupported',
        reference,
        `the required ${what} is in another file, which is not supported`,
      );
    } else if (!target) reader.report('invalid', reference, `the required ${what} is not in the file`);
    else if (tagOf(target) === expected) return [target];
    else reader.report('invalid', reference, `the required ${what} is a <${tagOf(target)}>`);
    return [];
  }

  function requiredBy(node: DmnNode): DmnNode[] {
    const targets = ['informationRequirement', 'knowledgeRequirement'].flatMap((kind) =>
      children(node, kind).flatMap((holder) => {
        const references = REFERENCES.filter(([owner, name]) => owner === kind && holder[name]);
        if (references.length === 0) reader.report('invalid', holder, `<${kind}> refers to nothing`);
        return references.flatMap(([, name, expected]) => resolve(child(holder, name) as DmnNode, expected));
      }),
    );
    return [...new Set(targets)];
  }

  const requirements = new Map(elements.map((node) => [node, requiredBy(node)]));
  checkChains(requirements, reader);
  return requirements;
}
