import type { Command } from 'commander';
import type { Logger } from 'pino';
import { Failure } from '../../core/errors.js';
import { BUILT_BY_COLCON } from '../../core/paths.js';
import { findRos } from '../../ros/dds/environment.js';
import { HAS_ROS_WHEELS, HOW_TO_GET_ROS } from '../../ros/dds/require-ros.js';
import { createLog } from '../../runtime/log.js';
import { ensureAddons } from '../../setup/addons.js';
import { setUpRos } from '../../setup/prepare.js';
import { ensurePrivateRos } from '../../setup/private-ros.js';
import { ensureWebGpu, noteGpu } from '../../setup/webgpu.js';
import { ensureXacro } from '../../setup/xacro.js';

/** A machine without a GPU may still prepare an image for one that has it. */
async function prepareGpu(log: Logger): Promise<void> {
  await ensureWebGpu();
  try {
    log.info(`The gpu backend casts on ${(await noteGpu()).description}.`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    log.warn(`${error.problem} ${error.fix}`);
  }
}

/** Only xacro files need it, so set-up goes on without. */
async function prepareXacro(log: Logger): Promise<void> {
  try {
    await ensureXacro();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    log.warn(`xacro was not installed. ${error.problem} ${error.fix}`);
  }
}

export function define(command: Command): void {
  command
    .description('build the native raycasters and the ROS 2 binding, and install xacro')
    .option('--ros', 'install a private ROS 2 Jazzy, without root, unless a ROS 2 is sourced')
    .option('--gpu', 'install WebGPU for the gpu backend (130 MB), and look for a GPU')
    .option('--if-supported', 'with --ros: carry on where the private ROS 2 does not exist')
    .action(async (options: { ros?: boolean; gpu?: boolean; ifSupported?: boolean }) => {
      const log = createLog();
      await ensureAddons({ retry: true });
      if (!BUILT_BY_COLCON) await prepareXacro(log);
      if (options.gpu) await prepareGpu(log);
      const found = findRos();
      const wanted = options.ros && (HAS_ROS_WHEELS || !options.ifSupported);
      if (found ? found.private : wanted) await ensurePrivateRos();
      const ros = findRos();
      if (!ros) return log.info(`Ready, without ROS 2. ${HOW_TO_GET_ROS}`);
      await setUpRos(ros, log);
      log.info(`Ready, with ${ros.private ? 'the private' : 'your'} ROS 2 ${ros.distro}.`);
    });
}
