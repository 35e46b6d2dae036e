// Reads commands from a terminal or a pipe, until `quit` or the end of the input.
import { createInterface } from 'node:readline';
import type { Mill } from '../../client/index.js';
import { stringifyJson, TidemillError } from '../../protocol/index.js';
import { type ExitStatus, UsageError } from '../failure.js';
import { Line } from './line.js';
import { readRequest, type Request, VERBS } from './verbs.js';
import {
  describeHistory,
  describeSettings,
  describeVariables,
  describeVerbs,
  describeView,
  describeWatch,
} from './view-text.js';

type Session = Awaited<ReturnType<Mill['debug']>>;
type Answer = readonly [data: unknown, lines: readonly string[]];

async function answer(session: Session, request: Exclude<Request, { kind: 'quit' }>): Promise<Answer> {
  const { view } = session;
  switch (request.kind) {
    case 'view':
      return [await session.refresh(), describeView(session.view)];
    case 'variables':
      return [view.scopes, describeVariables(view)];
    case 'settings':
      return [view, describeSettings(view)];
    case 'help':
      return [VERBS.map(({ names, usage, summary }) => ({ names, usage, summary })), describeVerbs()];
    case 'history': {
      const entries = await session.getHistory();
      return [entries, describeHistory(entries)];
    }
    case 'print': {
      const watch = await session.evaluate(request.expression);
      return [watch, [describeWatch(watch)]];
    }
    case 'configure':
      return [await session.send(request), describeSettings(session.view)];
    default:
      await session.send(request);
      // A command that changes nothing waits for the run as any other does.
      while (session.view.status === 'running') await session.send({ kind: 'configure' });
      return [session.view, describeView(session.view)];
  }
}

/** Names and messages come from models and data, and must not steer the terminal. */
const printable = (line: string): string => line.replace(/\p{Cc}/gu, ' ');

/** With piped commands, the status says whether any was refused (1) or could not be read (2). */
export async function prompt(session: Session, json: boolean): Promise<ExitStatus> {
  const print = ([data, lines]: Answer): void =>
    console.log(json ? stringifyJson(data) : lines.map(printable).join('\n'));
  const isTerminal = process.stdin.isTTY;
  const names = VERBS.flatMap(({ names: [name] }) => name ?? []);
  const input = createInterface({
    input: process.stdin,
    output: isTerminal ? process.stderr : undefined,
    prompt: 'debug> ',
    completer: (typed: string) => [names.filter((name) => name.startsWith(typed)), typed],
  });
  let isBusy = false;
  let isOpen = true;
  input.on('close', () => (isOpen = false));
  // If the pause fails, so does the command that is waiting, which reports it.
  input.on('SIGINT', () => (isBusy ? void session.pause().catch(() => undefined) : input.close()));
  const ask = (): void => {
    isBusy = false;
    if (isTerminal && isOpen) input.prompt();
  };

  let status: ExitStatus = 0;
  print([session.view, describeView(session.view)]);
  if (isTerminal) console.error('Type help for the commands.');
  ask();
  for await (const text of input) {
    isBusy = true;
    try {
      if (!/^\s*(#|$)/.test(text)) {
        if (!isTerminal && !json) console.log(`debug> ${printable(text)}`);
        const request = readRequest(new Line(text), session.view);
        if (request.kind === 'quit') break;
        print(await answer(session, request));
      }
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof TidemillError)) throw error;
      if (!isTerminal && status < 2) status = error instanceof UsageError ? 2 : 1;
      const code = error instanceof TidemillError ? error.code : 'USAGE';
      if (json) console.log(stringifyJson({ error: { code, message: error.message } }));
      else console.error(printable(error.message));
    }
    ask();
  }
  input.close();
  return status;
}
