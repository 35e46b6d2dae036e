import { type Command, Option } from 'commander';
import type * as drafts from '../commands/drafts.js';
import type * as versions from '../commands/versions.js';
import type { ExitStatus } from '../failure.js';
import { durationBetween, integerBetween } from '../flag-values.js';
import { type Finish, withConnection } from './shared.js';

type Work = (flags: never, ...args: string[]) => Promise<ExitStatus>;

/** Gives a function that adds a command to the group. Its work is the export of that name, loaded when it runs. */
function commandsOf<Name extends string>(
  group: Command,
  finish: Finish,
  load: () => Promise<Record<Name, Work>>,
): (usage: string, work: Name, description: string, ...options: Option[]) => void {
  return (usage, work, description, ...options) => {
    const command = group.command(usage).description(description);
    for (const option of options) command.addOption(option);
    withConnection(command.option('--json', 'print only JSON')).action(async () =>
      finish(await (await load())[work](command.opts<never>(), ...command.args)),
    );
  };
}

const override = (): Option => new Option('--override <reason>', 'release it although its check has errors');

function addDraftCommands(program: Command, finish: Finish): void {
  const group = program
    .command('drafts')
    .description('edit BPMN, DMN and form files before they become versions');
  const add = commandsOf<keyof typeof drafts>(group, finish, () => import('../commands/drafts.js'));
  const revision = new Option('--revision <number>', 'the revision that you last read')
    .argParser(integerBetween(1, 2 ** 31))
    .makeOptionMandatory();
  const breaking = [
    new Option('--force', "break another user's lock"),
    new Option('--reason <text>', 'why it is broken'),
  ];
  const saving = [
    revision,
    new Option('--note <text>', 'what has changed'),
    new Option('--supersede', 'go ahead although there is a newer version than the one that it comes from'),
  ];
  add('list', 'list', 'list the drafts');
  add(
    'create [file]',
    'create',
    'create a draft from a file, a version or nothing',
    new Option('--name <name>', 'a file name, which ends in .bpmn, .dmn, .xml or .form'),
    new Option('--from <version>', 'a key, or an id and a number such as order@3'),
  );
  add(
    'show <draft>',
    'show',
    "show a draft's revision and lock",
    new Option('--output <file>', 'write its content here'),
  );
  add('save <draft> <file>', 'save', "replace a draft's content", revision);
  add('rename <draft> <name>', 'rename', 'rename a draft', revision);
  add('delete <draft>', 'remove', 'delete a draft', revision);
  add(
    'lock <draft>',
    'lock',
    'lock a draft for editing, or renew the lock',
    new Option('--for <duration>', 'by default 15m').argParser(durationBetween('1s', '24h')),
    ...breaking,
  );
  add('unlock <draft>', 'unlock', 'unlock a draft', ...breaking);
  add('check <draft>', 'check', 'check a draft; status 1 says that it has errors');
  add('version <draft>', 'version', 'save a draft as a version that is not yet released', ...saving);
  add('release <draft>', 'release', 'save a draft as a version and release it', ...saving, override());
}

export function addVersionCommands(program: Command, finish: Finish): void {
  addDraftCommands(program, finish);
  const group = program
    .command('versions')
    .description('list, compare, release and recall versions')
    .addHelpText('after', '\nName a version by its key, or by an id and a number such as order@3.');
  const add = commandsOf<Exclude<keyof typeof versions, 'versionKeyOf'>>(
    group,
    finish,
    () => import('../commands/versions.js'),
  );
  add(
    'list [id]',
    'list',
    'list versions, newest first',
    new Option('--kind <kind>', 'only these').choices(['process', 'requirements', 'decision', 'form']),
    new Option('--limit <count>', 'by default 100').argParser(integerBetween(1, 1000)),
    new Option('--before <key>', 'go on after the version with this key'),
  );
  add('show <version>', 'show', 'show a version with its findings');
  add('file <version>', 'file', "print a version's file");
  add(
    'check <version>',
    'check',
    'check a version again and keep the findings; status 1 says that it has errors',
  );
  add('release <version>', 'release', 'release a saved or recalled version', override());
  add(
    'recall <version>',
    'recall',
    'let a version start nothing new',
    new Option('--reason <text>', 'kept with the version'),
  );
  add('compare <from> <to>', 'compare', 'show what differs between two versions; draft:KEY names a draft');
}
