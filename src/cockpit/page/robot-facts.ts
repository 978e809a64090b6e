// What no topic says of a robot, from the robot file that its bringup node was given.
import { BASES } from '../../drive/bases/index.js';
import { loadNodeRobot, ROBOT_PARAMETERS } from '../../ros/parameters/robot-source.js';
import { nameIn } from '../../runtime/names.js';
import type { NodeContext } from '../../runtime/node.js';
import type { BodyShape } from '../../world/bodies.js';
import { sharedRobotShape } from '../../world/body-shapes.js';

export interface RobotFacts {
  readonly shape: BodyShape;
  readonly strafes: boolean;
}

async function ask(context: NodeContext, service: string): Promise<RobotFacts> {
  const names = Object.keys(ROBOT_PARAMETERS);
  const { values } = await context.call(service, 'rcl_interfaces/srv/GetParameters', { names });
  const robot = loadNodeRobot(
    Object.fromEntries(names.map((name, i) => [name, values[i].string_value])),
  );
  return { shape: sharedRobotShape(robot), strafes: BASES[robot.kinematics.baseType].holonomic };
}

/** Undefined while there is nobody to ask. It resolves to nothing if the file is on another host. */
export function describedRobot(
  context: NodeContext,
  namespace: string,
  services: ReadonlySet<string>,
): Promise<RobotFacts | undefined> | undefined {
  const service = nameIn(namespace, 'bringup/get_parameters');
  return services.has(service) ? ask(context, service).catch(() => undefined) : undefined;
}
