import { z } from 'zod';
import { TidemillError } from '../../protocol/index.js';
import { NAME } from './input.js';
import { operation, type OperationTable } from './operation.js';

const CONTENT = z.custom<string | Uint8Array>(
  (content) => typeof content === 'string' || content instanceof Uint8Array,
  'expected text or bytes',
);

export const DEPLOYMENT_OPERATIONS: OperationTable<'deploy'> = {
  deploy: operation(
    z.strictObject({ resources: z.array(z.object({ name: NAME, content: CONTENT })) }),
    async ({ ownership, catalog, logger }, { tenant, username }, { resources }) => {
      // The node that does serve would not learn of the new versions.
      if (!ownership.serving) {
        throw new TidemillError('UNAVAILABLE', 'This node is recovering or standing by, and cannot deploy');
      }
      const deployment = await catalog.deploy(tenant, resources);
      const files = resources.map(({ name }) => name);
      logger.info({ deploymentKey: deployment.deploymentKey, tenant, username, files }, 'Deployed');
      return deployment;
    },
  ),
};
