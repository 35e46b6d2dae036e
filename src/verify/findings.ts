// How findings are made and worded.
import type { Element } from '../model/index.js';
import type { Finding, FindingStep } from '../protocol/index.js';

const NAMES_SHOWN_MAX = 5;

function processOf(element: Element): Element {
  return element.scope ? processOf(element.scope) : element;
}

export function errorAt(element: Element, code: string, message: string, steps: FindingStep[] = []): Finding {
  return { severity: 'error', code, processId: processOf(element).id, elementId: element.id, message, steps };
}

export function warningAt(element: Element, code: string, message: string): Finding {
  return { ...errorAt(element, code, message), severity: 'warning' };
}

/** `'a', 'b' and 'c'`. */
export function listOf(names: readonly string[], shownMax = NAMES_SHOWN_MAX): string {
  const shown = names.slice(0, shownMax).map((name) => `'${name}'`);
  const last = names.length > shownMax ? `${names.length - shownMax} more` : (shown.pop() ?? '');
  return shown.length > 0 ? `${shown.join(', ')} and ${last}` : last;
}

export function sentence(clause: string): string {
  // A tag such as `zeebe:script` keeps its case.
  if (/^\w+:/.test(clause)) return clause;
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}`;
}
