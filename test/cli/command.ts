// Runs the built command as a user would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const EXAMPLE = fileURLToPath(new URL('../../examples/sms-charge/', import.meta.url));
export const PASSWORD = 'a password for tests';

export type Environment = Record<string, string>;

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  ended: Promise<Outcome>;
  stdin: NodeJS.WritableStream;
  /** Waits for standard output to match, and gives the first group. */
  printed(pattern: RegExp): Promise<string>;
  signal(name: NodeJS.Signals): Promise<Outcome>;
}

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 20 });
}

/** A scratch folder, and the processes started in it. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'tidemill-cli-'));
  /** Given to every later command. */
  readonly env: Environment = {};
  private readonly started: Running[] = [];

  file(name: string, content: string | Uint8Array): string {
    const path = join(this.folder, name);
    writeFileSync(path, content);
    return path;
  }

  launch(args: string[], env: Environment = {}, script = MAIN): Running {
    // The developer's own settings must not point a test at a real server.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(TIDEMILL|SMS)_/.test(name));
    const child = spawn(process.execPath, [script, ...args], {
      cwd: this.folder,
      env: { ...Object.fromEntries(inherited), TIDEMILL_PORT: '0', ...this.env, ...env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
    const running: Running = {
      ended,
      stdin: child.stdin,
      printed: (pattern) =>
        eventually(() => {
          const match = pattern.exec(output.stdout);
          if (!match) throw new Error(`Expected ${pattern} in:\n${output.stdout}${output.stderr}`);
          return match[1] ?? match[0];
        }),
      signal(name) {
        child.kill(name);
        return ended;
      },
    };
    this.started.push(running);
    return running;
  }

  run(args: string[], env?: Environment): Promise<Outcome> {
    return this.launch(args, env).ended;
  }

  /** Starts a server, and points later commands at it. */
  async serve(args: string[] = []): Promise<Running> {
    const server = this.launch(['serve', ...args], { TIDEMILL_ADMIN_PASSWORD: PASSWORD });
    this.env.TIDEMILL_URL = await server.printed(/listening on (\S+)\n/);
    this.env.TIDEMILL_PASSWORD = PASSWORD;
    return server;
  }

  async close(): Promise<void> {
    await Promise.all(this.started.map((running) => running.signal('SIGKILL')));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
