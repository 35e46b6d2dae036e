import { expect, test } from 'vitest';
import { startServer } from '../../src/server/index.js';
import { tasks } from '../support/bpmn.js';
import { basic, formOf, PASSWORD, startTestServer } from '../support/server.js';

test('a second node stands by, and takes over with what the first deployed meanwhile', async () => {
  const first = await startTestServer();
  const second = await startServer(first.settings);
  const authorization = basic('admin', PASSWORD);
  const post = (path: string, body: string | FormData, headers = {}) =>
    fetch(second.url + path, { method: 'POST', body, headers: { authorization, ...headers } });
  try {
    expect((await fetch(`${second.url}/v2/status`)).status).toBe(503);
    expect((await post('/v2/deployments', formOf(tasks('early')))).status).toBe(503);
    await first.deploy(tasks('late'));
    await first.server.close();
    await second.ready;
    const json = { 'content-type': 'application/json' };
    expect((await post('/v2/process-instances', '{"processDefinitionId":"late"}', json)).status).toBe(200);
  } finally {
    await Promise.all([first.server.close(), second.close()]);
  }
});
