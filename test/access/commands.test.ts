// The commands, parsed and run in this process against a real server.
import { Command } from 'commander';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { addAccessCommands } from '../../src/cli/flags/access.js';
import { PASSWORD, startTestServer, type TestServer } from '../support/server.js';

let api: TestServer;
beforeAll(async () => void (api = await startTestServer()));
afterAll(() => api.server.close());

async function run(line: string, as = ['--username', 'admin', '--password', PASSWORD]) {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addAccessCommands(program, () => {});
  const printed = [];
  const log = vi.spyOn(console, 'log').mockImplementation((text) => void printed.push(text));
  await program
    .parseAsync([...line.split(' '), '--url', api.url, ...as], { from: 'user' })
    .finally(() => log.mockRestore());
  return line.includes('--json') ? JSON.parse(printed[0]) : printed.join('\n');
}

test('roles, tokens and clients', async () => {
  await run('roles set packer --allow jobs.work=order,refund@pack --allow models.read');
  expect(await run('roles')).toContain('packer\n  jobs.work=order,refund@pack models.read');
  await expect(run('roles set odd --allow =order')).rejects.toThrow('Expected PERMISSION');

  const { id, secret } = await run('tokens create ci --scope models.read --expires-in 90d --json');
  expect(await run('whoami', ['--token', secret])).toMatch(/by token\n.*\nMay: models.read$/);
  expect(await run('tokens list --all')).toMatch(new RegExp(`${id} +admin +ci +2\\S+ +models.read`));
  await run(`tokens revoke ${id}`);
  await expect(run('whoami', ['--token', secret])).rejects.toThrow('refused the token');

  const client = await run('clients create robot --roles packer --json');
  vi.stubEnv('TIDEMILL_TOKEN', '')
    .stubEnv('TIDEMILL_CLIENT_ID', 'robot')
    .stubEnv('TIDEMILL_CLIENT_SECRET', client.secret);
  expect(await run('whoami', []).finally(() => vi.unstubAllEnvs())).toContain('client:robot');
  expect(await run('clients set robot --audience mill --json')).toMatchObject({
    roles: ['packer'],
    audience: 'mill',
  });
  await run('clients delete robot');
  await run('roles delete packer');
  expect(await run('clients')).toBe('There are none');
});

test('tenants and passwords', async () => {
  const { username, password } = await run('tenants create acme --users 5 --versions 9 --json');
  await run('tenants set acme --versions none --name Acme');
  expect(await run('tenants')).toMatch(/acme +Acme +enabled +0 +1 of 5 +0 +0/);
  const changed = await run('accounts change-password --json', [
    '--username',
    username,
    '--password',
    password,
  ]);
  expect(await run('accounts', ['--username', username, '--password', changed.password])).toMatch(
    /admin +set/,
  );
  expect(await run('tenants disable acme')).toContain('disabled');
});
