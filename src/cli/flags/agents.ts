import type { Command } from 'commander';
import type { AskFlags } from '../ask.js';
import type * as Agents from '../commands/agents.js';
import type * as Secrets from '../commands/secrets.js';
import { nameList } from '../flag-values.js';
import { type Finish, withConnection } from './shared.js';

const agents = (): Promise<typeof Agents> => import('../commands/agents.js');
const secrets = (): Promise<typeof Secrets> => import('../commands/secrets.js');

const reporting = (command: Command): Command =>
  withConnection(command.option('--json', 'print the answer as JSON'));

function addSecretCommands(program: Command, finish: Finish): void {
  const group = program
    .command('secrets')
    .description('keep the credentials that models refer to as {{secrets.NAME}}');
  reporting(
    group.command('list', { isDefault: true }).description('list the secrets, without their values'),
  ).action(async (flags: AskFlags) => finish(await (await secrets()).list(flags)));
  reporting(
    group
      .command('set <name>')
      .description('set a secret to what is on standard input')
      .option('--from-env <variable>', 'take the value from this environment variable')
      .option('--hosts <hosts>', 'where it may be sent; by default, where it could be sent before', nameList)
      .option('--any-host', 'lift its limit to hosts'),
  ).action(async (name: string, flags: Secrets.SetFlags) => finish(await (await secrets()).set(name, flags)));
  reporting(group.command('delete <name>').description('delete a secret')).action(
    async (name: string, flags: AskFlags) => finish(await (await secrets()).remove(name, flags)),
  );
}

export function addAgentCommands(program: Command, finish: Finish): void {
  addSecretCommands(program, finish);
  const group = program.command('agents').description('register, import and test outside services');
  reporting(
    group.command('list', { isDefault: true }).description("list the tool agents and workers' job types"),
  ).action(async (flags: AskFlags) => finish(await (await agents()).list(flags)));
  reporting(group.command('show <name>').description("show an agent's operations and access keys")).action(
    async (name: string, flags: AskFlags) => finish(await (await agents()).show(name, flags)),
  );
  reporting(
    group
      .command('save <file>')
      .description('create or replace an agent from JSON, as show --json prints it'),
  ).action(async (file: string, flags: AskFlags) => finish(await (await agents()).save(file, flags)));
  reporting(
    group
      .command('import <name> <file>')
      .description('take operations from OpenAPI 3, Swagger 2 or WSDL 1.1')
      .option('--address <url>', "in place of the document's")
      .option('--operations <names>', 'take only these', nameList)
      .option('--preview', 'show what it would do, and save nothing'),
  ).action(async (name: string, file: string, flags: Agents.ImportFlags) =>
    finish(await (await agents()).importFrom(name, file, flags)),
  );
  reporting(
    group
      .command('grant <name> <key>')
      .description('add or replace an access key')
      .option('--operations <names>', 'by default all', nameList)
      .option('--processes <ids>', "those that may call them; '*' for any", nameList)
      .option('--roles <names>', 'who may test them', nameList)
      .option('--groups <names>', 'who may test them', nameList)
      .option('--users <names>', 'who may test them', nameList),
  ).action(async (name: string, key: string, flags: Agents.GrantFlags) =>
    finish(await (await agents()).grant(name, key, flags)),
  );
  reporting(group.command('revoke <name> <key>').description('remove an access key')).action(
    async (name: string, key: string, flags: AskFlags) =>
      finish(await (await agents()).revoke(name, key, flags)),
  );
  reporting(
    group
      .command('test <name> <operation>')
      .description('call an operation once')
      .option('--variables <json>', 'its input, as a JSON object'),
  ).action(async (name: string, operation: string, flags: Agents.TestFlags) =>
    finish(await (await agents()).test(name, operation, flags)),
  );
  reporting(
    group
      .command('delete <name>')
      .description('delete an agent')
      .option('--job-type', "delete a worker's job type of that name"),
  ).action(async (name: string, flags: Agents.DeleteFlags) =>
    finish(await (await agents()).remove(name, flags)),
  );
}
