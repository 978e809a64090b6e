import { type Command, Option } from 'commander';
import { parsePositive } from '../options.js';
import { defineEntityCommands } from './entity-commands.js';
import { defineFaultCommand } from './fault-command.js';
import { defineRunCommands } from './run-commands.js';
import { defineSaveCommand } from './save-command.js';

function commonOptions(): Option[] {
  return [
    new Option('--json', 'print one JSON value'),
    new Option('--namespace <namespace>', "the simulation's, if there are several"),
    new Option('--timeout <seconds>', 'how long to look for it on ROS 2 (default: 4)').argParser(
      parsePositive,
    ),
  ];
}

export function define(sim: Command): void {
  sim.description('control a running simulation, with or without ROS 2').enablePositionalOptions();
  defineRunCommands(sim);
  defineSaveCommand(sim);
  defineEntityCommands(sim);
  defineFaultCommand(sim);
  for (const command of [sim, ...sim.commands]) {
    const isOwn = (option: Option): boolean =>
      command.options.some(({ long }) => long === option.long);
    for (const option of commonOptions()) if (!isOwn(option)) command.addOption(option);
  }
}
