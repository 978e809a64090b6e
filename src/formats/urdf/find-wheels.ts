// Tells which of a robot's joints are its wheels, and measures them.
import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import { ORIGIN_3D } from '../../math/pose.js';
import { compose, position, transformDirection, transformFromPose } from '../../math/transform.js';
import { type Joint, linkInRoot } from '../../model/links.js';
import type { BaseType, Wheel } from '../../model/robot.js';
import type { DriveDefinition } from '../gazebo/drive.js';
import type { Tree } from './description.js';

/** The cosine of 25 degrees: how nearly an axle must point sideways, and a kingpin up. */
const ALIGNED = 0.9;
/** Metres by which wheels on one axle, or on one floor, may differ. */
const TOLERANCE = 0.02;
const CASTER = /cast[eo]r|roller|swivel/i;

/** Its centre is in the root link. */
export interface FoundWheel extends Omit<Wheel, 'radius'> {
  /** Unknown for a mesh. */
  readonly radius: number | undefined;
}

interface Axle extends FoundWheel {
  /** The way that a rising angle drives the robot. */
  readonly direction: number;
  readonly isLevel: boolean;
  /** The joint above it that turns about the vertical, if any. */
  readonly kingpin: Joint | undefined;
}

function axisInRoot({ joints }: Tree, { axis = [0, 0, 0], child }: Joint): number[] {
  return transformDirection(axis, linkInRoot(joints, child));
}

function findKingpin(tree: Tree, link: string): Joint | undefined {
  const joint = tree.joints.find(({ child }) => child === link);
  if (!joint) return undefined;
  const isUpright = joint.type !== 'prismatic' && Math.abs(axisInRoot(tree, joint)[2]) > ALIGNED;
  return isUpright ? joint : findKingpin(tree, joint.parent);
}

function measureAxle(tree: Tree, joint: Joint): Axle {
  const link = tree.links.find(({ name }) => name === joint.child);
  const shapes = [link?.collisions ?? [], link?.visuals?.map(({ shape }) => shape) ?? []];
  const tyre = shapes
    .flatMap((some) =>
      some.filter((shape) => 'radius' in shape).sort((a, b) => b.radius - a.radius),
    )
    .at(0);
  const pose = linkInRoot(tree.joints, joint.child);
  const [x, y, z] = position(compose(pose, transformFromPose(tyre?.origin ?? ORIGIN_3D)));
  const [ahead, leftward, upward] = axisInRoot(tree, joint);
  return {
    ...{ joint: joint.name, link: joint.child, x, y, z, radius: tyre?.radius || undefined },
    direction: Math.atan2(-ahead, leftward),
    isLevel: Math.abs(upward) < 1 - ALIGNED,
    kingpin: findKingpin(tree, joint.parent),
  };
}

const rollsAhead = ({ direction, isLevel }: Axle): boolean =>
  isLevel && Math.abs(Math.cos(direction)) > ALIGNED;

/** What may be a wheel: it turns without end, is no caster, and reaches as low as any other. */
function listAxles(tree: Tree): Axle[] {
  const isCalledWheel = ({ joint, link }: Axle): boolean => /wheel|tyre|tire/i.test(joint + link);
  const axles = tree.joints
    .filter(
      ({ type, name, child }) =>
        type === 'continuous' || (type === 'revolute' && /wheel/i.test(name + child)),
    )
    .map((joint) => measureAxle(tree, joint))
    .filter(
      ({ joint, link, isLevel, kingpin }) => isLevel && !CASTER.test(joint + link + kingpin?.name),
    );
  const likely = axles.filter(isCalledWheel).length >= 2 ? axles.filter(isCalledWheel) : axles;
  if (likely.some(({ radius }) => !radius)) return likely;
  const bottom = ({ z, radius = 0 }: Axle): number => z - radius;
  const floor = Math.min(...likely.map(bottom));
  return likely.filter((axle) => bottom(axle) < floor + TOLERANCE);
}

/** Axle by axle from the front, and left before right. */
function inOrder(axles: readonly Axle[]): Axle[] {
  return axles.toSorted((a, b) => (Math.abs(a.x - b.x) > TOLERANCE ? b.x - a.x : b.y - a.y));
}

function toWheel(
  tree: Tree,
  axle: Axle,
  role: { omni?: boolean; steers?: boolean; passive?: boolean } = {},
): FoundWheel {
  const { joint, link, x, y, z, radius, direction, kingpin } = axle;
  const steering = role.steers &&
    kingpin && { joint: kingpin.name, reversed: axisInRoot(tree, kingpin)[2] < 0 };
  return {
    ...{ joint, link, x, y, z, radius },
    ...(role.omni ? { heading: direction } : Math.cos(direction) < 0 && { reversed: true }),
    ...(steering && { steering }),
    ...(role.passive && { passive: true }),
  };
}

export interface FoundBase {
  readonly baseType: BaseType;
  readonly wheels: readonly FoundWheel[];
}

function inPairs(axles: readonly Axle[]): boolean {
  return (
    axles.length % 2 === 0 &&
    axles.every(({ y }, i) => i % 2 === 0 || axles[i - 1].y > y + TOLERANCE)
  );
}

/**
 * The drive that the joints alone suggest.
 * @param wanted What a robot file says that it is. It is taken if the wheels allow.
 * @param powered The joints that ros2_control commands, if it names any.
 */
export function guessBase(
  tree: Tree,
  wanted?: BaseType,
  powered: readonly string[] = [],
): FoundBase | undefined {
  const all = inOrder(listAxles(tree));
  // A wheel on a kingpin with no stops, which nothing commands, is a caster.
  const isSteered = ({ kingpin }: Axle): boolean =>
    kingpin !== undefined &&
    (kingpin.type === 'revolute' || /steer/i.test(kingpin.name) || powered.includes(kingpin.name));
  const steered = all.filter((axle) => isSteered(axle) && rollsAhead(axle));
  const fixed = all.filter(({ kingpin }) => !kingpin);
  const ahead = fixed.filter(rollsAhead);

  if (steered.length > 0 && ahead.length > 0) {
    const baseType = steered.length > 1 ? 'ackermann' : ahead.length > 1 ? 'tricycle' : 'bicycle';
    const wheels = inOrder([...steered, ...ahead]).map((axle) =>
      toWheel(tree, axle, { steers: isSteered(axle), passive: isSteered(axle) }),
    );
    return { baseType, wheels };
  }
  if (
    fixed.length >= 3 &&
    ahead.length < fixed.length &&
    !(ahead.length >= 2 && fixed.length === 3)
  ) {
    return { baseType: 'omni', wheels: fixed.map((axle) => toWheel(tree, axle, { omni: true })) };
  }
  const commanded = ahead.filter(({ joint }) => powered.includes(joint));
  const middle = (Math.min(...ahead.map(({ y }) => y)) + Math.max(...ahead.map(({ y }) => y))) / 2;
  let driven =
    commanded.length > 0 ? commanded : ahead.filter(({ y }) => Math.abs(y - middle) > TOLERANCE);
  if (wanted === '2wd' && driven.length > 2) {
    driven = inOrder(driven.toSorted((a, b) => Math.abs(a.x) - Math.abs(b.x)).slice(0, 2));
  }
  if (driven.length === 0 || !inPairs(driven)) return undefined;
  const strafes = driven.length === 4 && (wanted === 'mecanum' || wanted === 'omni');
  return {
    baseType: strafes ? wanted : driven.length > 2 ? '4wd' : '2wd',
    wheels: driven.map((axle) => toWheel(tree, axle)),
  };
}

/** The wheels that a plugin or a controller names, and those that they steer or pull along. */
export function findNamedWheels(tree: Tree, drive: DriveDefinition): readonly FoundWheel[] {
  const { baseType, wheelJoints, steeringJoints = [], source, location } = drive;
  const refuse = (problem: string, fix: string): InputError =>
    new InputError(`${source.replace(/^t/, 'T')} ${problem}.`, fix, location);
  const findJoint = (name: string): Joint => {
    const joint = tree.joints.find((one) => one.name === name);
    if (joint?.axis && joint.type !== 'prismatic') return joint;
    if (joint)
      throw refuse(`turns "${name}", which is ${joint.type}`, 'Make it continuous or revolute.');
    const turning = tree.joints.filter(({ axis }) => axis).map((one) => one.name);
    throw refuse(`names the joint "${name}", which is not defined`, suggestName(name, turning));
  };
  if (wheelJoints.length === 0) {
    const { wheels = [] } = guessBase(tree) ?? {};
    return wheels.some(({ steering }) => steering) ? [] : wheels;
  }
  const driven = inOrder(
    [...new Set(wheelJoints)].map((name) => measureAxle(tree, findJoint(name))),
  );
  if (baseType === 'omni') return driven.map((axle) => toWheel(tree, axle, { omni: true }));
  const askew = driven.find((axle) => !rollsAhead(axle));
  if (askew) {
    throw refuse(
      `drives "${askew.joint}", whose axis does not lie along the y axis of "${tree.root}"`,
      'Turn the robot so that its root link has x ahead and z up.',
    );
  }
  if (steeringJoints.length === 0) {
    if (inPairs(driven)) return driven.map((axle) => toWheel(tree, axle));
    throw refuse(
      'needs its wheels in pairs, side by side',
      'Name a right joint for each left one.',
    );
  }

  const kingpins = steeringJoints.map(findJoint);
  const isSteered = ({ kingpin }: Axle): boolean => kingpins.some((one) => one === kingpin);
  const others = tree.joints
    .filter(
      ({ type, name }) => ['continuous', 'revolute'].includes(type) && !wheelJoints.includes(name),
    )
    .map((joint) => measureAxle(tree, joint));
  const lowest = new Set(listAxles(tree).map(({ joint }) => joint));
  const passive = others.filter(
    (axle) => rollsAhead(axle) && (isSteered(axle) || (!axle.kingpin && lowest.has(axle.joint))),
  );
  const all = inOrder([...driven, ...passive]);
  const idle = kingpins.find((joint) => !all.some(({ kingpin }) => kingpin === joint));
  if (idle) {
    throw refuse(
      `steers "${idle.name}", which turns no wheel about the vertical`,
      'Give it an upright axis, and hang a wheel from its child by a continuous joint.',
    );
  }
  return all.map((axle) =>
    toWheel(tree, axle, { steers: isSteered(axle), passive: passive.includes(axle) }),
  );
}

/** Metres. Each is undefined where the wheels do not show it. */
export function measureBase({
  baseType,
  wheels,
}: FoundBase): Partial<Record<'wheelDiameter' | 'track' | 'wheelbase', number>> {
  const span = (some: readonly FoundWheel[], axis: 'x' | 'y'): number | undefined => {
    const places = some.map((wheel) => wheel[axis]);
    const length = Number((Math.max(...places) - Math.min(...places)).toFixed(6));
    return length > TOLERANCE ? length : undefined;
  };
  const radius = wheels.find(({ passive }) => !passive)?.radius;
  const unsteered = wheels.filter(({ steering }) => !steering);
  return {
    wheelDiameter: radius && 2 * radius,
    track: span(unsteered, 'y') ?? span(wheels, 'y'),
    wheelbase: baseType === '2wd' ? 0 : span(wheels, 'x'),
  };
}
