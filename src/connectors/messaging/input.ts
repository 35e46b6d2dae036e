// What the inputs of the mail and broker connectors have in common.
import { z } from 'zod';
import { stringifyJson, type Variables } from '../../protocol/index.js';
import { ConnectorFailure } from '../connector.js';
import { MESSAGING_LIMITS } from './limits.js';
import { parseAddress } from './links/address.js';

const ISSUES_SHOWN_MAX = 5;
const { bodyBytesMax, headersMax, headerLengthMax } = MESSAGING_LIMITS;

/** The header or user property that carries a job's idempotency key. */
export const IDEMPOTENCY_HEADER = 'idempotency-key';

/** A modeller leaves an unused field as empty text, and an expression leaves it as null. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z
    .preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional())
    .optional();
}

/** A static input is text, so `true` may arrive as a word. */
export const FLAG = z.union([z.boolean(), z.stringbool()]);
export const TEXT = optional(z.string());

export const LINE = z
  .string()
  .max(headerLengthMax)
  .regex(/^(?:\t|[^\p{Control}])*$/u, 'expected text without line breaks or control characters');

export const HEADERS = z
  .record(
    z.string().regex(/^[!-9;-~]{1,128}$/),
    z.preprocess((value) => (typeof value === 'string' ? value : stringifyJson(value)), LINE),
  )
  .refine((headers) => Object.keys(headers).length <= headersMax, `expected at most ${headersMax} headers`);

export const TLS = z.object({ ca: TEXT, cert: TEXT, key: TEXT });

export function urlOf(kind: 'mqtt' | 'nats', example: string): z.ZodType<string> {
  return z.string().refine((url) => parseAddress(kind, url), `expected a URL such as ${example}`);
}

export function invalid(message: string): ConnectorFailure {
  return new ConnectorFailure('INVALID_INPUT', message, { isFinal: true });
}

export function readInput<Input>(schema: z.ZodType<Input>, input: Variables): Input {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const lines = result.error.issues
    .slice(0, ISSUES_SHOWN_MAX)
    .map(
      ({ path, message }) => `${JSON.stringify(path.join('.'))}: ${message.replace('Invalid input: ', '')}`,
    );
  throw invalid(`The connector's input is not valid: ${lines.join('; ')}`);
}

/** Text and bytes go as they are, nothing as no bytes, and any other value as JSON. */
export function bytesOf(value: unknown): Buffer {
  const plain = value ?? '';
  const bytes = Buffer.from(
    typeof plain === 'string' || plain instanceof Uint8Array ? plain : stringifyJson(plain),
  );
  if (bytes.length <= bodyBytesMax) return bytes;
  throw tooLarge('The message', bytes.length, bodyBytesMax);
}

export function tooLarge(what: string, bytes: number, max: number): ConnectorFailure {
  return new ConnectorFailure('TOO_LARGE', `${what} has ${bytes} bytes, and may have ${max}`, {
    isFinal: true,
  });
}
