import multipart, { type MultipartFile } from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { callOperation, checkTenant } from '../../gateway/index.js';
import { type Deployment, LIMITS, messageOf, type Resource, TidemillError } from '../../protocol/index.js';
import type { App, Context } from '../context.js';
import { texts } from '../schemas.js';

const UPLOAD_LIMITS = {
  fileSize: LIMITS.modelBytesMax,
  fieldSize: 1024,
  parts: LIMITS.filesPerDeploymentMax + 1,
};

const UPLOAD = z.object({
  resources: z.array(z.string().meta({ format: 'binary' })),
  tenantId: z.string().optional(),
});

const VERSIONED = z.object({ version: z.int(), tenantId: z.string() });
const OF_REQUIREMENTS = VERSIONED.extend(texts('decisionRequirementsId', 'decisionRequirementsKey').shape);

const DEPLOYMENT = texts('deploymentKey', 'tenantId').extend({
  deployments: z.array(
    z.object({
      processDefinition: texts('processDefinitionId', 'processDefinitionKey', 'resourceName', 'tenantId')
        .extend({ processDefinitionVersion: z.int() })
        .nullable(),
      decisionDefinition: OF_REQUIREMENTS.extend(
        texts('decisionDefinitionId', 'decisionDefinitionKey', 'name').shape,
      ).nullable(),
      decisionRequirements: OF_REQUIREMENTS.extend(
        texts('decisionRequirementsName', 'resourceName').shape,
      ).nullable(),
      form: VERSIONED.extend(texts('formId', 'formKey', 'resourceName').shape).nullable(),
      resource: z.null(),
    }),
  ),
}) satisfies z.ZodType<Deployment>;

async function readFile(part: MultipartFile): Promise<Resource> {
  const content = await part.toBuffer();
  if (!part.file.truncated) return { name: part.filename, content };
  throw new TidemillError(
    'PAYLOAD_TOO_LARGE',
    `${part.filename}: the file is larger than ${LIMITS.modelBytesMax} bytes`,
  );
}

async function readUpload(request: FastifyRequest): Promise<Resource[]> {
  const resources: Resource[] = [];
  let bytes = 0;
  for await (const part of request.parts()) {
    if (part.type === 'field' && part.fieldname === 'tenantId') {
      if (part.value !== '') checkTenant(request.principal.tenant, String(part.value));
    } else if (part.type === 'file' && part.fieldname === 'resources' && part.filename) {
      resources.push(await readFile(part));
      bytes += part.file.bytesRead;
      if (bytes > LIMITS.requestBytesMax) {
        throw new TidemillError(
          'PAYLOAD_TOO_LARGE',
          `The files have more than ${LIMITS.requestBytesMax} bytes in all`,
        );
      }
    } else {
      const message = `The part '${part.fieldname}' is unknown: send each file as 'resources', with a filename`;
      throw new TidemillError('INVALID_ARGUMENT', message);
    }
  }
  return resources;
}

/** Whatever else goes wrong while reading is a fault of the upload. */
function explain(error: unknown): never {
  if (error instanceof TidemillError) throw error;
  const message =
    (error as { code?: string }).code === 'FST_PARTS_LIMIT'
      ? `A deployment may have at most ${LIMITS.filesPerDeploymentMax} files`
      : `The body is not valid multipart/form-data: ${messageOf(error)}`;
  throw new TidemillError('INVALID_ARGUMENT', message);
}

export function addDeploymentRoutes(app: App, { services }: Context): void {
  // In a scope of its own, so that no other route takes uploads or pays for the plugin's hooks.
  app.register(async (scope) => {
    await scope.register(multipart, { limits: UPLOAD_LIMITS, throwFileSizeLimit: false });
    scope.post(
      '/v2/deployments',
      {
        config: { describedBody: UPLOAD },
        schema: {
          summary: 'Deploy files, all or none',
          tags: ['Deployments'],
          consumes: ['multipart/form-data'],
          response: { 200: DEPLOYMENT },
        },
      },
      async (request, reply) => {
        const resources = await readUpload(request).catch((error: unknown) => {
          // The rest of the body stays unread, so the connection is of no further use.
          reply.header('connection', 'close');
          return explain(error);
        });
        return callOperation(services, request.principal, 'deploy', { resources });
      },
    );
  });
}
