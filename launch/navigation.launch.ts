import { parseSpeed } from '../src/ros/topics/sim-clock.js';
import { isAtLeast, nearestDistro } from '../src/compat/nav2/nav2-distros.js';
import { AMCL, MAP_SERVER, listServers } from '../src/compat/nav2/nav2-servers.js';
import { nav2Settings } from '../src/compat/nav2/nav2.js';
import { paramsText } from '../src/compat/nav2/settings.js';
import { InputError } from '../src/core/errors.js';
import { arg, defineLaunch } from '../src/launcher/index.js';
import { BRINGUP_ARGUMENTS } from './parts/bringup-arguments.js';
import { docksOnMap } from './parts/docks.js';
import { withFiledArguments } from './parts/filed-arguments.js';
import { withSceneRobot } from './parts/scene-robot.js';
import { localize } from './parts/localization.js';
import { managedServers, packagesFor } from './parts/nav2.js';
import { checkSlamProfile, SLAM_ARGUMENTS, SLAM_PACKAGE, slamNodes } from './parts/slam.js';
import { besideRobot, requirePackages, setUpStack } from './parts/stack-setup.js';

export default defineLaunch({
  description: 'The robot, and your installed Nav2, localised and ready for a goal.',
  arguments: {
    map: arg.path(undefined, 'The map to serve. Unset, one is made of the world.'),
    slam: arg.boolean(false, 'Map with SLAM Toolbox, in place of map_server and AMCL.'),
    nav2_params: arg.path(undefined, "Nav2's params file, in place of the robot file's block."),
    ...SLAM_ARGUMENTS,
    ...BRINGUP_ARGUMENTS,
  },

  async actions(given, context) {
    const args = withSceneRobot(withFiledArguments(given), context);
    const { slam, slam_params: slamFile } = args;
    if (slam ? args.map : slamFile) {
      throw slam
        ? new InputError(
            'slam:=true makes its own map.',
            'Give the file as world:=, and not as map:=.',
          )
        : new InputError('slam_params has no effect without SLAM.', 'Add slam:=true.');
    }
    const setup = setUpStack(args, context);
    if (slam) checkSlamProfile(setup);
    const distro = nearestDistro(context.distro);
    const docks = context.hasPackage('opennav_docking') ? await docksOnMap(args, setup) : [];
    const options = { ...setup.options(args.nav2_params), distro, docks };
    const nodes = nav2Settings(setup.robot, options);
    const localizers = slam ? [] : [MAP_SERVER, ...(setup.profile === 'loopback' ? [] : [AMCL])];
    const servers = listServers(distro).filter(
      (one) => !one.optional || context.hasPackage(one.package),
    );
    const packages = packagesFor([...localizers, ...servers], nodes);
    requirePackages(slam ? [...packages, SLAM_PACKAGE] : packages, context);
    if (parseSpeed(args.speed) > 1 && !isAtLeast(distro, 'lyrical')) {
      context.log.warn(
        `Nav2 on ${distro} steers on wall time, so at this speed it steers less often per metre.`,
      );
    }

    const placed = slam ? {} : await localize(nodes, args, setup, context);
    // A real robot has a map, and no world.
    const isReal =
      !args.sim_base && !args.sim_mcu && (args.mode === 'real' || setup.robot.hardware.real);
    const decided = isReal ? {} : placed;
    const text = paramsText(`Nav2 for ${setup.robot.name}.`, nodes, options.namespace);
    const stack = {
      distro,
      file: context.temporaryFile('nav2.yaml', text),
      names: setup.robot.names,
    };
    const actions = [
      slam
        ? slamNodes(setup, context, slamFile)
        : managedServers('localization', localizers, stack),
      managedServers('navigation', servers, stack),
    ];
    return besideRobot(args, context, setup, actions, decided);
  },
});
