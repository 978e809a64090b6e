import type { Command } from 'commander';
import { resolveUserPath } from '../../core/paths.js';
import { splitAssignments } from '../../launcher/arguments.js';
import { createLog } from '../../runtime/log.js';
import type { ReplayResult } from '../../scenario/replay/replay-recording.js';
import { prepareToRun } from '../../setup/prepare.js';

function formatResult(result: ReplayResult): string[] {
  const { difference, messages, inputs, sim_seconds: seconds, digest, truncated } = result;
  if (difference) {
    const { time, topic, field, recorded, replayed } = difference;
    return [
      `different at ${time} s, on ${topic}${field ? `, in ${field}` : ''}, after ${messages} identical messages`,
      `  recorded: ${recorded}`,
      `  replayed: ${replayed}`,
    ];
  }
  return [
    `identical: ${messages} messages in ${seconds} s, from ${inputs} inputs`,
    `digest: ${digest}`,
    ...(truncated
      ? ['The recording stops before its run did, and was replayed as far as it goes.']
      : []),
  ];
}

async function replay(
  file: string,
  words: string[],
  { json }: { readonly json?: boolean },
): Promise<void> {
  const { replayRecording } = await import('../../scenario/replay/replay-recording.js');
  await prepareToRun('false', createLog({ level: 'warn' }));
  const result = await replayRecording(resolveUserPath(file), splitAssignments(words));
  const lines = json ? [JSON.stringify(result)] : [...formatResult(result), ...result.notes];
  process.stdout.write(`${lines.join('\n')}\n`);
  if (!result.identical) process.exitCode = 1;
}

const DETAILS = `
The status is 0 if every message is identical, 1 for a difference, and 2 for a
file that is damaged or cannot be replayed.

--json has identical, digest, difference (time, topic, field, recorded,
replayed), messages, inputs, sim_seconds, truncated and notes.`;

export function define(command: Command): void {
  command
    .description('run a recording again with no stack attached, and report the first difference')
    .addHelpText('after', DETAILS)
    .argument('<file>', 'an MCAP file that record:= wrote')
    .argument('[name:=value...]', 'launch arguments, in place of the recorded ones')
    .option('--json', 'print the result as JSON')
    .action(replay);
}
