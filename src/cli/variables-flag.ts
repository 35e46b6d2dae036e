import { isVariables, messageOf, parseJson, toVariables, type Variables } from '../protocol/index.js';
import { UsageError } from './failure.js';

export function parseVariables(json: string): Variables {
  try {
    const variables = parseJson(json);
    if (isVariables(variables)) return toVariables(variables);
  } catch (error) {
    throw new UsageError(`--variables: ${messageOf(error)}`);
  }
  throw new UsageError(`--variables must be a JSON object, such as '{"amount": 12}'`);
}
