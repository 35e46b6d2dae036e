import { type Command, Option } from 'commander';
import type { DebugFlags } from '../commands/debug.js';
import { integerBetween, nameList } from '../flag-values.js';
import { type Finish, withConnection } from './shared.js';

export function addDebugCommands(program: Command, finish: Finish): void {
  const command = program
    .command('debug')
    .description('step through a model, a copy of an instance or a finding, with no side effects')
    .argument('[files...]', 'a model, and the processes, decisions and forms that it uses')
    .option('--process <id>', 'one of the files, or a deployed one; by default the first in the files')
    .addOption(
      new Option('--instance <key>', 'debug a copy of this instance').conflicts([
        'process',
        'variables',
        'start',
        'replay',
      ]),
    )
    .option('--variables <json>', 'a JSON object')
    .option('--start <id>', 'start as if this event had fired')
    .option('--replay <file>', 'the output of "check --json", one finding, or its steps')
    .option(
      '--finding <number>',
      'which of the findings that have steps, by default 1',
      integerBetween(1, 100_000),
    )
    .option('--break <ids>', 'stop before these elements', nameList)
    .option('--now <time>', 'where the clock stands, such as 2030-01-31T09:00:00Z')
    .option('--server', 'debug the files on the server, where they can use what is deployed')
    .option('--json', 'print only JSON, one line for each command');
  withConnection(command).action(async (files: string[], flags: DebugFlags) =>
    finish(await (await import('../commands/debug.js')).debug(files, flags)),
  );
}
