import type { EventEmitter } from 'node:events';
import { type Argument, Command, type Option } from 'commander';
import { COMMANDS } from '../../src/cli/commands.js';
import { code, defaultText, headingLink, type Page, prose, table } from './markdown.js';

const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

/** Help texts are phrases in lower case. One that begins with a list of names stays so. */
const sentence = (text: string): string =>
  prose(text)
    .replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())
    .replace(/(?<=[^.])$/, '.');

const isInherited = ({ flags, description }: Option, { parent }: Command): boolean =>
  parent?.options.some((one) => one.flags === flags && one.description === description) ?? false;

function row(name: string, { description, argChoices, ...item }: Argument | Option): string[] {
  const choices = argChoices ? ` One of ${argChoices.map(code).join(', ')}.` : '';
  return [
    code(name),
    item.defaultValueDescription ?? defaultText(item.defaultValue),
    sentence(description) + choices,
  ];
}

/** What `addHelpText('after', ...)` puts beneath the options. */
function closingHelp(command: Command): string {
  let text = '';
  const write = (more: string): string => (text += more);
  (command as unknown as EventEmitter).emit('afterHelp', { command, write });
  return text && `\`\`\`text\n${text.replace(/^\n+/, '').trimEnd()}\n\`\`\``;
}

function sections(command: Command, level: string): Page {
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((argument) => row(argument.name(), argument)),
    ...command.options
      .filter((option) => !option.hidden && !isInherited(option, command))
      .map((option) => row(option.flags, option)),
  ];
  return [
    `${level} ${code(fullName(command))}`,
    sentence(command.description()),
    code(`${fullName(command)} ${command.usage()}`),
    table(['Argument or option', 'Default', 'Meaning'], rows),
    closingHelp(command),
    ...command.commands.flatMap((child) => sections(child, '###')),
  ];
}

export async function commandsPage(): Promise<Page> {
  const program = new Command('rayrover').enablePositionalOptions();
  for (const [name, load] of Object.entries(COMMANDS)) (await load()).define(program.command(name));
  return [
    '# Commands',
    'These are the commands of `rayrover`, as `--help` describes them. Each exits with 0 for success, 1 for a failure or a failed verdict, and 2 for bad input. `--json` prints one JSON value, in SI units. A subcommand also takes the options of its command.',
    program.commands.map((one) => headingLink(fullName(one), code(one.name()))).join(', '),
    ...program.commands.flatMap((command) => sections(command, '##')),
  ];
}
