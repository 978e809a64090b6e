// What a vehicle's base has in place of the topics of wheels.
import { invertPose } from '../../math/pose.js';
import { multiplyPoses, POSE_STRIDE } from '../../math/pose7.js';
import { listActuators } from '../../model/vehicle.js';
import type { DrivenVehicle } from '../../physics/vehicle/physics.js';
import {
  blankHeader,
  blankOdometry,
  diagonal,
  setPose7,
  setTwist6,
  stampedTransform,
} from '../../runtime/blank-messages.js';
import { BEST_EFFORT } from '../../runtime/transport.js';
import type { RobotEntity } from '../../sim/robot-entity.js';
import { TF_QOS } from '../parameters/common.js';
import { type Outlet, type Output, output } from './output.js';

const NUMBERS = 'std_msgs/msg/Float64MultiArray';
const COMMAND_TOPIC = 'actuators/command';
/** Zero would mean "unknown". */
const EXACT = Array<number>(6).fill(1e-9);

/** Takes a command for each actuator. Returns what tells where they have got to. */
export function actuatorTopics(outlet: Outlet, driven: DrivenVehicle): Output {
  const { context, traffic } = outlet;
  const { model, actuators } = driven.vehicle;
  const names = listActuators(model);
  let warned = false;
  const direct = {
    publish({ data }: { data: ArrayLike<number> }): void {
      const isSound = data.length === names.length && Array.from(data).every(Number.isFinite);
      if (isSound) return driven.actuate(data);
      if (warned) return;
      warned = true;
      context.log.warn(
        `Ignoring messages on ${COMMAND_TOPIC} that are not ${names.length} finite numbers: ${names.join(', ')}.`,
      );
    },
  };
  const sink = traffic?.through(COMMAND_TOPIC, direct, true) ?? direct;
  context.subscribe(COMMAND_TOPIC, NUMBERS, (message) => sink.publish(message), {
    ...BEST_EFFORT,
    perishable: true,
  });
  const state = { data: actuators.values };
  return output(outlet, { topic: 'actuators/state', type: NUMBERS }, state, () => true);
}

/**
 * With no wheels to reckon by, its odometry is exact. `odom` lies at z = 0, under or over its start.
 * @param topic Undefined for only the transform.
 */
export function exactOdometryOutputs(
  outlet: Outlet,
  robot: RobotEntity,
  [parent, child]: readonly [string, string],
  topic: string | undefined,
  publishesTf: () => boolean,
): Output[] {
  const { body } = robot;
  const header = blankHeader(parent, outlet.stamp);
  const message = blankOdometry(header, child);
  message.pose.covariance = message.twist.covariance = diagonal(EXACT);
  const [fromWorld, inWorld, inOdom] = [0, 1, 2].map(() => new Float64Array(POSE_STRIDE));
  let home: RobotEntity['home'] | undefined;
  const fill = (): void => {
    if (home !== robot.home) {
      const { x, y, yaw } = invertPose((home = robot.home));
      fromWorld.set([x, y, 0, 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2)]);
    }
    for (let i = 0; i < POSE_STRIDE; i++) inWorld[i] = body.table.poses[body.poseAt + i];
    multiplyPoses(fromWorld, 0, inWorld, inOdom, 0);
    setPose7(message.pose.pose, inOdom);
    setTwist6(message.twist.twist, body.table.twists, body.twistAt);
  };
  const transforms = [stampedTransform(header, child, message.pose.pose)];
  const tf = { topic: '/tf', type: 'tf2_msgs/msg/TFMessage', qos: TF_QOS } as const;
  return [
    output(outlet, tf, { transforms }, () => publishesTf() && fill()),
    ...(topic ? [output(outlet, { topic, type: 'nav_msgs/msg/Odometry' }, message, fill)] : []),
  ];
}
