// Typed reading of what the node has sent.
import {
  type Body,
  type Pose2D,
  type BodyOutline,
  slotKey,
  type SlotKind,
  type Slots,
  type Sweep,
} from '../../src/cockpit/protocol.js';

export type SlotMap = ReadonlyMap<string, unknown>;

/** The three opinions on where a robot is, from the most trusted down. */
export const ACCOUNTS = ['truth', 'localised', 'odometry'] as const;
export type Account = (typeof ACCOUNTS)[number];

export interface PlacedBody extends Body {
  readonly pose: Pose2D;
  readonly form: BodyOutline;
}

/** For a body that has come ahead of its shape. */
const UNKNOWN_SHAPE: BodyOutline = { outline: new Float32Array(), radius: 0.1 };

export function readSlot<Kind extends SlotKind>(
  slots: SlotMap,
  kind: Kind,
  ...names: string[]
): Slots[Kind] | undefined {
  return slots.get(slotKey(kind, ...names)) as Slots[Kind] | undefined;
}

export function listScans(slots: SlotMap, robot: string): Sweep[] {
  const prefix = slotKey('scan', robot, '');
  return [...slots].filter(([key]) => key.startsWith(prefix)).map(([, sweep]) => sweep as Sweep);
}

export function placeBodies(slots: SlotMap): PlacedBody[] {
  const roster = readSlot(slots, 'roster');
  const poses = readSlot(slots, 'poses')?.poses;
  if (!roster || poses?.length !== 4 * roster.bodies.length) return [];
  return roster.bodies.map((body, i) => ({
    ...body,
    pose: { x: poses[4 * i], y: poses[4 * i + 1], yaw: poses[4 * i + 3] },
    form: roster.shapes[body.shape] ?? UNKNOWN_SHAPE,
  }));
}

export function bestPose(poses: Sweep['at']): Pose2D | undefined {
  return poses.truth ?? believedPose(poses);
}

/** Where the robot itself thinks that it is. */
export function believedPose(poses: Sweep['at']): Pose2D | undefined {
  return poses.localised ?? poses.odometry;
}
