import { setRollPitchYaw } from '../../src/math/pose.js';
import { multiplyPoses, POSE_STRIDE } from '../../src/math/pose7.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { repeatWhilePaused } from '../../src/ros/topics/sim-clock.js';
import {
  blankHeader,
  blankPose,
  blankTwist,
  setPose7,
  setTwist6,
} from '../../src/runtime/blank-messages.js';
import type { BodyStates } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import type { EntityTable } from '../../src/sim/entity-table.js';
import { RobotEntity } from '../../src/sim/robot-entity.js';

const PERIOD = 0.04;

function blankStates(): BodyStates {
  return {
    header: blankHeader(WORLD_FRAME),
    ...{ names: [], poses: [], twists: [], shapes: [], categories: [], namespaces: [] },
  };
}

/** Sends each link, and each body that leans and has none, as its shape lies in the world. */
function linkSender(context: NodeContext, table: EntityTable): () => void {
  const publisher = context.publisher('link_states', 'rayrover_msgs/msg/BodyStates');
  const inWorld = new Float64Array(POSE_STRIDE);
  const origin = Float64Array.of(0, 0, 0, 0, 0, 0, 1);
  return () => {
    if (!publisher.wanted) return;
    const message = blankStates();
    for (const { name, body, info } of table.entities) {
      const whole = body.isUpright ? [] : [{ name: '', shape: body.shape, pose: origin }];
      for (const link of body.links.length > 0 ? body.links : whole) {
        const pose = blankPose();
        multiplyPoses(body.table.poses, body.poseAt, link.pose, inWorld, 0);
        setPose7(pose, inWorld);
        message.names.push(link.name ? `${name}/${link.name}` : name);
        message.poses.push(pose);
        message.shapes.push(body.table.shapeId(link));
        message.categories.push(info.category);
      }
    }
    context.clock.stamp(message.header.stamp);
    publisher.publish(message);
  };
}

/** Publishes every entity's true pose and twist on one topic. Returns what sends them at once. */
export function publishBodyStates(context: NodeContext, table: EntityTable): () => void {
  const publisher = context.publisher('body_states', 'rayrover_msgs/msg/BodyStates');
  const message = blankStates();
  const { names, poses, twists, shapes, categories, namespaces } = message;
  const lists = [names, poses, twists, shapes, categories, namespaces];
  let publishLinks: (() => void) | undefined;
  const publish = (): void => {
    if (!table.sim.isPlanar) (publishLinks ??= linkSender(context, table))();
    if (!publisher.wanted) return;
    const { entities } = table;
    for (const [i, entity] of entities.entries()) {
      const { name, body, info } = entity;
      const { x, y, z, roll, pitch, yaw } = entity.pose;
      names[i] = name;
      shapes[i] = body.table.shapeId(body);
      categories[i] = info.category;
      namespaces[i] = entity instanceof RobotEntity ? entity.spec.namespace : '';
      const { position, orientation } = (poses[i] ??= blankPose());
      Object.assign(position, { x, y, z });
      setRollPitchYaw(orientation, roll, pitch, yaw);
      setTwist6((twists[i] ??= blankTwist()), body.table.twists, body.twistAt);
    }
    for (const list of lists) list.length = entities.length;
    context.clock.stamp(message.header.stamp);
    publisher.publish(message);
  };
  context.clock.every(PERIOD, 'report', publish);
  repeatWhilePaused(context, publish);
  return publish;
}
