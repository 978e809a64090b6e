// Publishes a description's joints on TF, as robot_state_publisher does.
import { type Memory, OWN_MEMORY } from '../../src/core/memory.js';
import type { Joint } from '../../src/model/links.js';
import { transformDirection, transformFromPose } from '../../src/math/transform.js';
import { TF_QOS } from '../../src/ros/parameters/common.js';
import { blankHeader, blankTime, fixedTransform } from '../../src/runtime/blank-messages.js';
import type { JointState, Time, TransformStamped } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { BEST_EFFORT, LATCHED } from '../../src/runtime/transport.js';

const TICK_SECONDS = 0.05;
/** With no joint_states, as from most boards, the joints are repeated once in this many ticks. */
const IDLE_TICKS = 10;
/** What is kept of joint_states: whether one has come since the last tick, its stamp, and the positions. */
const [IS_NEW, QUIET_TICKS, SEC, NANOSEC, POSITIONS] = [0, 1, 2, 3, 4];

function atRest({ parent, child, origin }: Joint, prefix: string, stamp?: Time): TransformStamped {
  return fixedTransform(blankHeader(prefix + parent, stamp), prefix + child, origin);
}

export function publishFixedJoints(
  context: NodeContext,
  joints: readonly Joint[],
  prefix: string,
): void {
  const fixed = joints.filter(({ type }) => type === 'fixed');
  const transforms = fixed.map((joint) => atRest(joint, prefix));
  context.publisher('/tf_static', 'tf2_msgs/msg/TFMessage', LATCHED).publish({ transforms });
}

/** Returns what moves `out`, which is at rest, to the position that `positions[at]` then holds. */
function makeJointMover(
  { type, origin, mimic }: Joint,
  [ax, ay, az]: readonly number[],
  { transform: out }: TransformStamped,
): (positions: Float64Array, at: number) => void {
  const { multiplier = 1, offset = 0 } = mimic ?? {};
  if (type === 'prismatic') {
    const [dx, dy, dz] = transformDirection([ax, ay, az], transformFromPose(origin));
    return (positions, at) => {
      const travel = positions[at] * multiplier + offset;
      out.translation.x = origin.x + dx * travel;
      out.translation.y = origin.y + dy * travel;
      out.translation.z = origin.z + dz * travel;
    };
  }
  // rest * (cos + axis * sin) = rest * cos + (rest * axis) * sin
  const { x, y, z, w } = out.rotation;
  const halfTurned = {
    x: w * ax + y * az - z * ay,
    y: w * ay + z * ax - x * az,
    z: w * az + x * ay - y * ax,
    w: -(x * ax + y * ay + z * az),
  };
  return (positions, at) => {
    const half = (positions[at] * multiplier + offset) / 2;
    const cos = Math.cos(half);
    const sin = Math.sin(half);
    out.rotation.x = x * cos + halfTurned.x * sin;
    out.rotation.y = y * cos + halfTurned.y * sin;
    out.rotation.z = z * cos + halfTurned.z * sin;
    out.rotation.w = w * cos + halfTurned.w * sin;
  };
}

/** Follows `joint_states`. A joint that it has never named is at 0. */
export function publishMovableJoints(
  context: NodeContext,
  joints: readonly Joint[],
  prefix: string,
  {
    memory = OWN_MEMORY,
    isShowing,
  }: { readonly memory?: Memory; readonly isShowing: () => boolean },
): void {
  const stamp = blankTime();
  const slots = new Map<string, number>();
  const movable = joints.flatMap((joint) => {
    if (!joint.axis) return [];
    const leader = joint.mimic?.joint ?? joint.name;
    const slot = slots.get(leader) ?? slots.size;
    slots.set(leader, slot);
    const transform = atRest(joint, prefix, stamp);
    return { slot, transform, move: makeJointMover(joint, joint.axis, transform) };
  });
  if (movable.length === 0) return;
  const message = { transforms: movable.map(({ transform }) => transform) };
  const publisher = context.publisher('/tf', 'tf2_msgs/msg/TFMessage', TF_QOS);
  const publish = (heard: Float64Array): void => {
    if (!publisher.wanted) return;
    stamp.sec = heard[SEC];
    stamp.nanosec = heard[NANOSEC];
    if (!heard[IS_NEW] || (stamp.sec === 0 && stamp.nanosec === 0)) context.clock.stamp(stamp);
    for (let i = 0; i < movable.length; i++) movable[i].move(heard, POSITIONS + movable[i].slot);
    publisher.publish(message);
  };

  const state = memory.allocate(POSITIONS + slots.size);
  const receive = ({ header, name, position }: JointState): void => {
    const heard = isShowing() ? state.slice() : state;
    for (let i = 0; i < name.length && i < position.length; i++) {
      const slot = slots.get(name[i]);
      if (slot === undefined || !Number.isFinite(position[i])) continue;
      heard[POSITIONS + slot] = position[i];
      heard[SEC] = header.stamp.sec;
      heard[NANOSEC] = header.stamp.nanosec;
      heard[IS_NEW] = 1;
    }
    if (heard !== state) publish(heard);
  };
  context.subscribe('joint_states', 'sensor_msgs/msg/JointState', receive, {
    ...BEST_EFFORT,
    depth: 10,
  });
  context.clock.every(TICK_SECONDS, 'end', () => {
    if (!state[IS_NEW] && ++state[QUIET_TICKS] < IDLE_TICKS) return;
    publish(state);
    state[IS_NEW] = state[QUIET_TICKS] = 0;
  });
}
