// Between the standard's messages and SimControl's values, both ways: a client needs them too.
import type { ResourceSource } from '../../../formats/world/load-obstacle.js';
import { type Pose3D, quaternionYaw, setRollPitchYaw, type Twist3D } from '../../../math/pose.js';
import { fromParent, toParent } from '../../../math/rotation.js';
import { blankHeader, blankPose, blankTwist } from '../../../runtime/blank-messages.js';
import type { Header, Pose, Time, Twist } from '../../../runtime/messages.js';
import {
  BOUNDS,
  type BoundsMessage,
  CATEGORY,
  type EntityInfoMessage,
  type EntityStateMessage,
  nameOfCode,
  type ResourceMessage,
  type SpawnMessage,
} from '../../../runtime/simulation-interfaces.js';
import { type EntityInfo, type EntityState, SimError } from '../../../sim/entity.js';
import type { Box } from '../../../world/bounds.js';
import { WORLD_FRAME } from '../../parameters/common.js';
import type { SpawnRequest } from '../control.js';

const WORLD_FRAMES = ['', WORLD_FRAME, 'map'];

/** The entity that a header names as its frame, or undefined for the world. */
export function entityFrame({ frame_id: given }: Header): string | undefined {
  const frame = given.replace(/^\//, '');
  return WORLD_FRAMES.includes(frame) ? undefined : frame;
}

/** The quaternion may have any length but zero. */
export function readPose({ position, orientation }: Pose): Pose3D {
  const length = Math.hypot(orientation.x, orientation.y, orientation.z, orientation.w);
  if (!(length > 1e-6 && Number.isFinite(length))) {
    throw new SimError('invalid_pose', 'The orientation is no rotation.', 'For none, give w: 1.');
  }
  const [x, y, z, w] = (['x', 'y', 'z', 'w'] as const).map((part) => orientation[part] / length);
  const sinPitch = 2 * (w * y - z * x);
  const place = { x: position.x, y: position.y, z: position.z };
  // Pointing straight up or down, roll and yaw turn about one axis.
  if (Math.abs(sinPitch) > 1 - 1e-12) {
    return {
      ...place,
      roll: 0,
      pitch: (Math.sign(sinPitch) * Math.PI) / 2,
      yaw: 2 * Math.atan2(z, w),
    };
  }
  const roll = Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y));
  return { ...place, roll, pitch: Math.asin(sinPitch), yaw: quaternionYaw({ x, y, z, w }) };
}

export function poseMessage(pose: Readonly<Partial<Pose3D>>): Pose {
  const { x = 0, y = 0, z = 0, roll = 0, pitch = 0, yaw = 0 } = pose;
  const message = { ...blankPose(), position: { x, y, z } };
  setRollPitchYaw(message.orientation, roll, pitch, yaw);
  return message;
}

/** Whether a twist is a slide along the floor, whatever the tilt of that which slides. */
function isPlanar({ linear, angular }: Twist): boolean {
  return linear.z === 0 && angular.x === 0 && angular.y === 0;
}

/** From the world's frame, as the standard has it, to that of an entity with this pose. */
export function readTwist(twist: Twist, pose: Readonly<Pose3D>): Twist3D {
  if (!isPlanar(twist)) {
    const [linear, angular] = [{ ...twist.linear }, { ...twist.angular }];
    for (const vector of [linear, angular]) fromParent(vector, poseMessage(pose).orientation);
    return {
      vx: linear.x,
      vy: linear.y,
      vz: linear.z,
      wx: angular.x,
      wy: angular.y,
      wz: angular.z,
    };
  }
  const [{ linear, angular }, { yaw }] = [twist, pose];
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return {
    vx: cos * linear.x + sin * linear.y,
    vy: cos * linear.y - sin * linear.x,
    wz: angular.z,
  };
}

export function readEntityState(message: EntityStateMessage): EntityState {
  const pose = readPose(message.pose);
  return { pose, twist: readTwist(message.twist, pose) };
}

function twistMessage({ pose, twist: { vx, vy, vz, wx = 0, wy = 0, wz } }: EntityState): Twist {
  if (vz === undefined) {
    const [cos, sin] = [Math.cos(pose.yaw), Math.sin(pose.yaw)];
    const linear = { x: cos * vx - sin * vy, y: sin * vx + cos * vy, z: 0 };
    return { linear, angular: { x: 0, y: 0, z: wz } };
  }
  const twist = { linear: { x: vx, y: vy, z: vz }, angular: { x: wx, y: wy, z: wz } };
  for (const vector of Object.values(twist)) toParent(vector, poseMessage(pose).orientation);
  return twist;
}

export function stateMessage(state: EntityState, stamp?: Time): EntityStateMessage {
  return {
    header: blankHeader(WORLD_FRAME, stamp),
    pose: poseMessage(state.pose),
    twist: twistMessage(state),
    acceleration: blankTwist(),
  };
}

export function readEntityInfo({ category, description, tags }: EntityInfoMessage): EntityInfo {
  const name = nameOfCode(CATEGORY, category.category);
  if (name) return { category: name, description, tags: [...tags] };
  throw new SimError(
    'failed',
    `${category.category} is no category.`,
    `Give one of ${Object.values(CATEGORY).join(', ')}.`,
  );
}

export function infoMessage({ category, description, tags }: EntityInfo): EntityInfoMessage {
  return { category: { category: CATEGORY[category] }, description, tags: [...tags] };
}

/** The two corners may come in either order. */
export function readBox({ points: [a, b] }: BoundsMessage): Box {
  const [[minX, maxX], [minY, maxY], [minZ, maxZ]] = (['x', 'y', 'z'] as const).map((axis) => [
    Math.min(a[axis], b[axis]),
    Math.max(a[axis], b[axis]),
  ]);
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

/** The upper corner first, as the standard asks. Without a box, empty bounds. */
export function boundsMessage(box?: Box): BoundsMessage {
  if (!box) return { type: BOUNDS.empty, points: [] };
  const upper = { x: box.maxX, y: box.maxY, z: box.maxZ };
  return { type: BOUNDS.box, points: [upper, { x: box.minX, y: box.minY, z: box.minZ }] };
}

/** The text counts only where there is no URI. */
export function readResource({
  uri,
  resource_string: text,
}: Partial<ResourceMessage>): ResourceSource {
  if (uri) return { uri };
  if (text) return { text };
  throw new SimError('no_resource', 'The request names no resource.', 'Give a uri.');
}

export function resourceMessage({ uri = '', text = '' }: ResourceSource): ResourceMessage {
  return { uri, resource_string: text };
}

/** A pose that was left as it came, with no frame, is no pose: a robot is then given a free place. */
export function readSpawnRequest(message: SpawnMessage): SpawnRequest {
  const { header } = message.initial_pose;
  const source = readResource(message.entity_resource ?? message);
  const pose = readPose(message.initial_pose.pose);
  const isGiven = header.frame_id !== '' || Object.values(pose).some((part) => part !== 0);
  return {
    ...source,
    name: message.name,
    allowRenaming: message.allow_renaming,
    namespace: message.entity_namespace,
    pose: isGiven ? pose : undefined,
    frame: entityFrame(header),
  };
}

export function spawnMessage(request: SpawnRequest): SpawnMessage {
  const { name = '', allowRenaming = false, namespace = '', pose, frame = WORLD_FRAME } = request;
  return {
    name,
    allow_renaming: allowRenaming,
    ...resourceMessage(request),
    entity_resource: resourceMessage(request),
    entity_namespace: namespace,
    initial_pose: { header: blankHeader(pose ? frame : ''), pose: poseMessage(pose ?? {}) },
  };
}
