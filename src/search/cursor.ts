import { z } from 'zod';
import { TidemillError } from '../protocol/index.js';
import type { Order, Place } from './order.js';
import { valueSchemaOf } from './query-schema.js';

export interface Cursor {
  readonly place: Place;
  /** The matches known up to and from the place, so that a scan can give a total without starting over. */
  readonly countUpTo: number;
  readonly countFrom: number;
  /** Whether `countFrom` is only a lower bound. */
  readonly isPartial: boolean;
}

const COUNT = z.int().min(0);
const ENCODED = z.tuple([z.string(), z.array(z.unknown()), COUNT, COUNT, z.boolean()]);

function signatureOf(order: Order): string {
  return order.map(({ name, descending }) => (descending ? `-${name}` : name)).join();
}

export function badCursor(): TidemillError {
  return new TidemillError('INVALID_ARGUMENT', 'The cursor does not come from a search with this sort order');
}

export function writeCursor(order: Order, { place, countUpTo, countFrom, isPartial }: Cursor): string {
  const fields = [signatureOf(order), place, countUpTo, countFrom, isPartial];
  return Buffer.from(JSON.stringify(fields)).toString('base64');
}

export function readCursor(order: Order, text: string): Cursor {
  try {
    const decoded: unknown = JSON.parse(Buffer.from(text, 'base64').toString());
    const [signature, values, countUpTo, countFrom, isPartial] = ENCODED.parse(decoded);
    const place = order.map(({ field }, index) =>
      valueSchemaOf(field).nullable().parse(values[index]),
    ) as Place;
    if (signature === signatureOf(order) && place.some((value) => value !== null)) {
      return { place, countUpTo, countFrom, isPartial };
    }
  } catch {
    // Whichever step failed, the caller needs the same answer.
  }
  throw badCursor();
}
