import { setRollPitchYaw } from '../../src/math/pose.js';
import { blankHeader, blankPose, blankTwist } from '../../src/runtime/blank-messages.js';
import type { BodyStates, Pose } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { repeatWhilePaused } from '../../src/ros/topics/sim-clock.js';
import type { Entity } from './entity.js';
import { RobotEntity } from './robot-entity.js';
import type { Stage } from './stage.js';

const PERIOD = 0.04;

export function fillPose(out: Pose, { x, y, z, roll, pitch, yaw }: Entity['pose']): Pose {
  Object.assign(out.position, { x, y, z });
  setRollPitchYaw(out.orientation, roll, pitch, yaw);
  return out;
}

/** Publishes every entity's true pose and twist on one topic. */
export function publishBodyStates(context: NodeContext, { entities, stamp }: Stage): void {
  const publisher = context.publisher('body_states', 'rayrover_msgs/msg/BodyStates');
  const message: BodyStates = {
    header: blankHeader(WORLD_FRAME, stamp),
    ...{ names: [], poses: [], twists: [], shapes: [], categories: [], namespaces: [] },
  };
  const { names, poses, twists, shapes, categories, namespaces } = message;
  const lists = [names, poses, twists, shapes, categories, namespaces];
  const publish = (): void => {
    if (!publisher.wanted) return;
    let i = 0;
    for (const entity of entities.values()) {
      const { name, pose, twist, body, info } = entity;
      names[i] = name;
      shapes[i] = body.shapeId;
      categories[i] = info.category;
      namespaces[i] = entity instanceof RobotEntity ? entity.slot.namespace : '';
      fillPose((poses[i] ??= blankPose()), pose);
      const { linear, angular } = (twists[i++] ??= blankTwist());
      linear.x = twist.vx;
      linear.y = twist.vy;
      angular.z = twist.wz;
    }
    for (const list of lists) list.length = i;
    publisher.publish(message);
  };
  context.clock.every(PERIOD, 'report', publish);
  repeatWhilePaused(context, publish);
}
