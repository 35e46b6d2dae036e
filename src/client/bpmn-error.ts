/** Thrown by a handler for a business error, which the model may catch by its code. It is not retried. */
export class BpmnError extends Error {
  override readonly name = 'BpmnError';

  constructor(
    readonly code: string,
    message = '',
    readonly variables?: object,
  ) {
    super(message);
  }
}
