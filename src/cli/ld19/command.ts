import type { Command } from 'commander';
import { resolveUserPath } from '../../core/paths.js';
import { LD19, LIDAR_MODELS, requireLidarModel } from '../../hardware/ld19/models.js';
import { decodeCapture, formatJson, formatText } from './decode.js';
import { readCapture } from './read-capture.js';
import type { RecordOptions } from './record.js';
import { parsePositive } from '../options.js';

const MODELS = LIDAR_MODELS.map(({ name }) => name).join(', ');

function decode(file: string, { model, json }: { model: string; json?: boolean }): void {
  const { beams } = requireLidarModel(model);
  const bytes = readCapture(resolveUserPath(file));
  const capture = decodeCapture(bytes, beams);
  for (const text of json ? formatJson(capture) : [formatText(capture)]) process.stdout.write(text);
}

const DETAILS = `
decode --json has frames, points, no_returns and scans, with null for no return
or a lost frame.`;

export function define(command: Command): void {
  command
    .description('record and decode the bytes of an LD19 lidar or its relatives')
    .addHelpText('after', DETAILS);
  command
    .command('decode')
    .description('find the frames and scans in a capture')
    .argument('<file>', 'raw bytes, or the same in plain hex')
    .option('--model <name>', `${MODELS}: it sets the number of beams`, LD19.name)
    .option('--json', 'print one JSON value, with every scan')
    .action(decode);
  command
    .command('record')
    .description("save a lidar's bytes as they come")
    .argument('<port>', 'a serial port, udp:PORT, or udp:ADDRESS:PORT to listen on')
    .requiredOption('-o, --output <file>', 'the file to write')
    .option('--seconds <seconds>', 'stop after this long (default: at Ctrl-C)', parsePositive)
    .option('--baud <rate>', 'an STL-27L needs 921600', parsePositive, LD19.baudRate)
    .option('--force', 'replace the file if it exists')
    .action(async (port: string, options: RecordOptions) => {
      const { record } = await import('./record.js');
      await record(port, options);
    });
}
