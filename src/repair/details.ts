import type { Repair, Variables } from '../protocol/index.js';

/** What the record of a repair says. Values and mappings are left to the events that follow it. */
export function detailsOf(repair: Repair): Variables {
  switch (repair.kind) {
    case 'suspend':
    case 'resume':
    case 'terminate':
      return {};
    case 'retry':
      return { cause: repair.cause ?? null };
    case 'setVariables':
      return { names: Object.keys(repair.variables) };
    case 'skip':
    case 'rollback':
      return { element: repair.elementId ?? repair.elementInstanceKey ?? null };
    case 'modify': {
      const { activateInstructions = [], moveInstructions = [], terminateInstructions = [] } = repair;
      return {
        activated: activateInstructions.map(({ elementId }) => elementId),
        movedTo: moveInstructions.map(({ targetElementId }) => targetElementId),
        terminated: terminateInstructions.map(
          (choice) => choice.elementId ?? choice.elementInstanceKey ?? null,
        ),
      };
    }
    case 'migrate':
      return { targetProcessDefinitionKey: repair.targetProcessDefinitionKey };
    case 'change':
      return 'insert' in repair ? { inserted: repair.insert.id, after: repair.insert.after } : {};
  }
}
