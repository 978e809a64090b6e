// A program of its own: it loads one native part, so that a crash there ends only this process.
import { Failure, errorMessage } from '../core/errors.js';
import { findAddon } from '../raycast/addons.js';
import { gpuLack, openGpu } from '../raycast/gpu/device.js';
import { Host } from '../ros/host.js';
import { createLog } from '../runtime/log.js';
import { requireRos } from '../ros/dds/require-ros.js';
import { ANSWER_MARK, type Answer, type NativePart } from './try-loading.js';

async function load(part: NativePart): Promise<string> {
  if (part === 'binding') {
    const host = await Host.open({ ros: requireRos(), log: createLog({ level: 'silent' }) });
    await host.close();
    return '';
  }
  if (part === 'gpu') {
    const lack = gpuLack();
    if (lack) throw lack;
    return (await openGpu()).description;
  }
  const addon = findAddon(part);
  if (addon instanceof Failure) throw addon;
  return 'version' in addon ? `Embree ${addon.version}, ${addon.instructions}` : addon.instructions;
}

const answer: Answer = await load(process.argv[2] as NativePart).then(
  (detail) => ({ detail }),
  (error: unknown) =>
    error instanceof Failure
      ? { problem: error.problem, fix: error.fix }
      : { problem: errorMessage(error) },
);
process.stdout.write(`\n${ANSWER_MARK}${JSON.stringify(answer)}\n`);
