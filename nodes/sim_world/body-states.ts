import { setRollPitchYaw } from '../../src/math/pose.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { repeatWhilePaused } from '../../src/ros/topics/sim-clock.js';
import { blankHeader, blankPose, blankTwist } from '../../src/runtime/blank-messages.js';
import type { BodyStates } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import type { EntityTable } from '../../src/sim/entity-table.js';
import { RobotEntity } from '../../src/sim/robot-entity.js';

const PERIOD = 0.04;

/** Publishes every entity's true pose and twist on one topic. Returns what sends them at once. */
export function publishBodyStates(context: NodeContext, table: EntityTable): () => void {
  const publisher = context.publisher('body_states', 'rayrover_msgs/msg/BodyStates');
  const message: BodyStates = {
    header: blankHeader(WORLD_FRAME),
    ...{ names: [], poses: [], twists: [], shapes: [], categories: [], namespaces: [] },
  };
  const { names, poses, twists, shapes, categories, namespaces } = message;
  const lists = [names, poses, twists, shapes, categories, namespaces];
  const publish = (): void => {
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
      const { linear, angular } = (twists[i] ??= blankTwist());
      linear.x = body.vx;
      linear.y = body.vy;
      angular.z = body.wz;
    }
    for (const list of lists) list.length = entities.length;
    context.clock.stamp(message.header.stamp);
    publisher.publish(message);
  };
  context.clock.every(PERIOD, 'report', publish);
  repeatWhilePaused(context, publish);
  return publish;
}
