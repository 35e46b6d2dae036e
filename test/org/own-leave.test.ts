import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/index.js';
import { PASSWORD, startTestServer } from '../support/server.js';

test("a scoped token cannot set its owner's leave, and its calls fail as soon as it is deleted", async () => {
  const { server, url } = await startTestServer();
  onTestFinished(() => server.close());
  const admin = await connect({ url, username: 'admin', password: PASSWORD });
  await admin.saveUser({ username: 'ann' });
  const { id, secret } = await admin.createToken('feed', { scopes: ['feed.read'] });
  const reader = await connect({ url, token: secret });
  await expect(reader.setLeave('admin', { deputy: 'ann' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await admin.deleteToken(id);
  // Its own time-out would outlast the test's.
  await expect(reader.start('p', {}, { timeoutMs: 600_000 })).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  for (const mill of [admin, reader]) await mill.close({ timeoutMs: 0 });
});
