import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect } from 'vitest';
import { embed } from '../../src/gateway/index.js';
import { SILENT_LOGGER as logger } from '../../src/protocol/index.js';
import { openNodeOn } from '../../src/server/index.js';
import { openMemoryStore } from '../../src/store/index.js';

export const SAMPLE = fileURLToPath(new URL('../../examples/organisation/organisation.csv', import.meta.url));
export const CSV = readFileSync(SAMPLE, 'utf8');

export const file = (content: string | Uint8Array) => ({ name: 'file', content });

export const refusal = (code: string, text: string) => ({ code, message: expect.stringContaining(text) });

/** One node for a whole test file. Each call gives a new tenant on it. */
export function sharedNode() {
  let store, node;
  let count = 0;
  const clients = [];
  beforeAll(async () => {
    store = await openMemoryStore(1);
    node = await openNodeOn(store, { logger });
    await node.services.ownership.ready;
  });
  afterAll(async () => {
    for (const mill of clients) await mill.close({ timeoutMs: 0 });
    await node.close();
  });
  return async ({ sample = true, username = 'test' } = {}) => {
    const tenant = `tenant-${++count}`;
    const mill = embed(node.sessions, { username, tenant }, { logger });
    clients.push(mill);
    if (sample) await mill.importOrganisation(SAMPLE);
    const { directory, ownership, access } = node.services;
    const member = (name: string) => directory.member(tenant, name);
    return {
      mill,
      tenant,
      store,
      directory,
      access,
      member,
      clock: ownership.clock,
      by: { username, tenant },
    };
  };
}
