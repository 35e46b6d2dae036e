import type { Command } from 'commander';
import type { CheckFlags } from '../commands/check.js';
import { integerBetween } from '../flag-values.js';
import type { Finish } from './shared.js';

export function addCheckCommands(program: Command, finish: Finish): void {
  program
    .command('check')
    .description('find deadlocks and other faults in models, without a server')
    .argument('<file...>', 'BPMN, DMN and form files')
    .option(
      '--states-max <count>',
      'the states to explore for each file, by default 200000',
      integerBetween(1, 5_000_000),
    )
    .option('--json', 'print the reports as JSON')
    .action(async (files: string[], flags: CheckFlags) => {
      finish(await (await import('../commands/check.js')).check(files, flags));
    });
}
