import { z } from 'zod';
import { callOperation, CLOCK_TIME } from '../../gateway/index.js';
import type { App, Context } from '../context.js';
import { NO_CONTENT, noContent } from '../schemas.js';

const CLOCK = {
  tags: ['Clock'],
  description: 'Only on a server started with --clock-control.',
  response: NO_CONTENT,
};

export function addClockRoutes(app: App, { services }: Context): void {
  app.put(
    '/v2/clock',
    {
      schema: {
        summary: 'Pin the clock, and fire what is due by then',
        ...CLOCK,
        body: z.strictObject({ timestamp: CLOCK_TIME }),
      },
    },
    ({ principal, body }, reply) =>
      noContent(reply, callOperation(services, principal, 'setClock', { time: body.timestamp })),
  );

  app.post(
    '/v2/clock/reset',
    { schema: { summary: 'Let the clock run again', ...CLOCK } },
    ({ principal }, reply) => noContent(reply, callOperation(services, principal, 'setClock', {})),
  );
}
