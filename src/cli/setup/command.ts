import type { Command } from 'commander';
import { createLog } from '../../runtime/log.js';
import { findRos } from '../../ros/dds/environment.js';
import { HAS_ROS_WHEELS, HOW_TO_GET_ROS } from '../../ros/dds/require-ros.js';
import { ensureAddons } from '../../setup/addons.js';
import { setUpRos } from '../../setup/prepare.js';
import { ensurePrivateRos } from '../../setup/private-ros.js';

export function define(command: Command): void {
  command
    .description('build the native raycasters and the ROS 2 binding')
    .option('--ros', 'install a private ROS 2 Jazzy, without root, unless a ROS 2 is sourced')
    .option('--if-supported', 'with --ros: carry on where the private ROS 2 does not exist')
    .action(async (options: { ros?: boolean; ifSupported?: boolean }) => {
      const log = createLog();
      await ensureAddons({ retry: true });
      const found = findRos();
      const wanted = options.ros && (HAS_ROS_WHEELS || !options.ifSupported);
      if (found ? found.private : wanted) await ensurePrivateRos();
      const ros = findRos();
      if (!ros) return log.info(`Ready, without ROS 2. ${HOW_TO_GET_ROS}`);
      await setUpRos(ros, log);
      log.info(`Ready, with ${ros.private ? 'the private' : 'your'} ROS 2 ${ros.distro}.`);
    });
}
