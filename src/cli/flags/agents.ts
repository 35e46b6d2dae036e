import type { Command } from 'commander';
import type { Finish } from './shared.js';

export function addAgentCommands(_program: Command, _finish: Finish): void {}
