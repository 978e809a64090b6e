// What no topic says of a robot, from the robot file that its bringup node was given.
import type { RobotModel } from '../../model/robot.js';
import { loadNodeRobot, ROBOT_PARAMETERS } from '../../ros/parameters/robot-source.js';
import { nameIn } from '../../runtime/names.js';
import type { NodeContext } from '../../runtime/node.js';

async function ask(context: NodeContext, service: string): Promise<RobotModel> {
  const names = Object.keys(ROBOT_PARAMETERS);
  const { values } = await context.call(service, 'rcl_interfaces/srv/GetParameters', { names });
  return loadNodeRobot(Object.fromEntries(names.map((name, i) => [name, values[i].string_value])));
}

/** Undefined while there is nobody to ask. It resolves to nothing if the file is on another host. */
export function describedRobot(
  context: NodeContext,
  namespace: string,
  services: ReadonlySet<string>,
): Promise<RobotModel | undefined> | undefined {
  const service = nameIn(namespace, 'bringup/get_parameters');
  return services.has(service) ? ask(context, service).catch(() => undefined) : undefined;
}
