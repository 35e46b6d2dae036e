// Which form a submission is held to, and what may be set besides.
import type { Catalog } from '../../catalog/index.js';
import { visibleVariables } from '../../engine/index.js';
import type { Definition } from '../../model/index.js';
import { type FormProblem, TidemillError, type Variables } from '../../protocol/index.js';
import type { Handover } from '../handover.js';
import { schemaOf } from './schema.js';
import { judge, type Judgement } from './validation.js';

const NO_FORM = { schema: '{}' };

export function refuseProblems(problems: readonly FormProblem[]): void {
  if (problems.length === 0) return;
  const lines = problems.map(({ field, message }) => `${field}: ${message.slice(0, 300)}`);
  throw new TidemillError('INVALID_ARGUMENT', `The form is not valid. ${lines.join('; ')}`);
}

/** A linked form must be loaded. A task whose form is not known here takes the variables that it declares. */
export function judgeSubmission(
  catalog: Catalog,
  handover: Handover,
  given: Variables,
  now: number,
): Judgement {
  const { task, manages } = handover;
  const { form: reference, declarations } = task.token.element;
  const embedded = reference?.kind === 'embedded' ? reference : undefined;
  const form = task.formKey === undefined ? embedded : catalog.loaded('form', task.formKey);
  return judge(schemaOf(form ?? NO_FORM), {
    given,
    current: visibleVariables(task.token),
    now,
    allowsOther: (name) => manages || (!form && declarations?.has(name) === true),
  });
}

export function judgeStart(
  catalog: Catalog,
  definition: Definition,
  given: Variables,
  now: number,
): Judgement {
  const reference = definition.process.root.start?.form;
  const linked =
    reference?.kind === 'linked' && !reference.id.expression
      ? catalog.bindForm(definition, reference.id.value, reference.binding)
      : undefined;
  const form = reference?.kind === 'embedded' ? reference : linked;
  if (!form)
    throw new TidemillError('NOT_FOUND', `Process '${definition.process.id}' has no deployed start form`);
  return judge(schemaOf(form), { given, current: {}, now, allowsOther: () => false });
}
