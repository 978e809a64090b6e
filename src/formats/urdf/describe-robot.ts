// One list of joints makes both the URDF and the transforms, so that the two cannot disagree.
import { InputError } from '../../core/errors.js';
import type { Pose3D } from '../../math/pose.js';
import {
  compose,
  invertRigid,
  poseFromTransform,
  rotation,
  transformFromPose,
  translation,
} from '../../math/transform.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import { OPTICAL_ROTATION } from '../../sensors/depth-image.js';
import type { DescribedRobot, OwnUrdf } from './adopt-urdf.js';
import { buildChassis } from './chassis.js';
import { BASE, fixedJoint, FOOTPRINT, type Joint, reroot } from './joint.js';
import { box, cylinder, type Solid, writeUrdf } from './write-urdf.js';

const { x, y, z, w } = OPTICAL_ROTATION;
const OPTICAL = poseFromTransform(rotation(x, y, z, w));
const LIDAR_HOUSING: Solid = { shape: cylinder(0.02, 0.03, 'z'), mass: 0.05, colour: 'black' };
const SMALL_BOARD: Solid = { shape: box(0.015, 0.03, 0.01), mass: 0.005, colour: 'grey' };

export interface Description {
  readonly urdf: string;
  /** Those that are `floating` or `planar` are somebody else's to publish. */
  readonly joints: readonly Joint[];
  /** The frames among them that the user's URDF lacks. */
  readonly added: readonly string[];
}

/** The joints of these mounts and of the range sensors, whose origins are as the mounts give them. */
function sensorJoints(
  mounts: readonly (Pose3D & { frame: string })[],
  sensors: readonly FittedSensor[],
): Joint[] {
  const byFrame = new Map(
    mounts.map(({ frame, ...pose }) => [frame, fixedJoint(BASE, frame, pose)]),
  );
  for (const { mount, frame, publishTf } of sensors) {
    const type = mount.motion ? 'floating' : 'fixed';
    if (publishTf) byFrame.set(frame, { ...fixedJoint(BASE, frame, mount.pose), type });
    else byFrame.delete(frame);
  }
  for (const { spec, frame, opticalFrame, publishTf } of sensors) {
    const makesImages = spec.outputs.some(({ type }) => type === 'depth_image');
    if (!publishTf || !makesImages || byFrame.has(opticalFrame)) continue;
    byFrame.set(opticalFrame, fixedJoint(frame, opticalFrame, OPTICAL));
  }
  return [...byFrame.values()].filter(({ child }) => child !== BASE && child !== FOOTPRINT);
}

function generate(
  { name, file, geometry }: DescribedRobot,
  sensors: readonly FittedSensor[],
  root: string,
): Description {
  const { laser, imu, sonar } = geometry;
  const { joints: chassis, solids } = buildChassis(geometry);
  const mounted = sensorJoints([laser, imu, sonar], sensors);
  for (const { parent, child } of mounted) {
    if (solids.has(child)) {
      const problem = `A sensor's frame is called "${child}", as a wheel's is.`;
      throw new InputError(problem, 'Give the sensor another.', { file });
    }
    if (parent === BASE) solids.set(child, child === laser.frame ? LIDAR_HOUSING : SMALL_BOARD);
  }
  const joints = reroot([...chassis, ...mounted], root);
  return { urdf: writeUrdf(name || 'robot', joints, solids), joints, added: [] };
}

function complete(
  { geometry, has }: DescribedRobot,
  urdf: OwnUrdf,
  sensors: readonly FittedSensor[],
  root: string,
): Description {
  const { imu, sonar, baseHeight } = geometry;
  const toBase = invertRigid(urdf.basePose);
  const mounted = sensorJoints([...(has.imu ? [imu] : []), ...(has.sonar ? [sonar] : [])], sensors);
  const missing = [
    fixedJoint(
      urdf.root,
      BASE,
      poseFromTransform(compose(invertRigid(urdf.rootPose), urdf.basePose)),
    ),
    fixedJoint(BASE, FOOTPRINT, poseFromTransform(compose(toBase, translation(0, 0, -baseHeight)))),
    ...mounted.map((joint) =>
      joint.parent === BASE
        ? { ...joint, origin: poseFromTransform(compose(toBase, transformFromPose(joint.origin))) }
        : joint,
    ),
  ].filter(({ child }) => !urdf.tree.has(child));
  const moving = new Set(mounted.filter(({ type }) => type !== 'fixed').map(({ child }) => child));
  const own = urdf.joints.map((joint): Joint =>
    moving.has(joint.child) ? { ...joint, type: 'floating', axis: undefined } : joint,
  );
  const added = missing.filter(({ type }) => type === 'fixed').map(({ child }) => child);
  return { urdf: urdf.text, joints: reroot([...own, ...missing], root), added };
}

/** The user's URDF with the frames that it lacks, or else one made from the robot's `geometry`. */
export function describeRobot(
  robot: DescribedRobot,
  sensors: readonly FittedSensor[] = robot.sensors,
  root = robot.geometry.rootFrame,
): Description {
  return robot.ownUrdf
    ? complete(robot, robot.ownUrdf, sensors, root)
    : generate(robot, sensors, root);
}
