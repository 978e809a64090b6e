import { dirname } from 'node:path';
import { describeLocation, InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import type { Pose3D } from '../../math/pose.js';
import {
  compose,
  isSameTransform,
  poseFromTransform,
  type Transform,
  transformFromPose,
} from '../../math/transform.js';
import { hasLink, linkInRoot } from '../../model/links.js';
import type {
  FittedSensor,
  MountMotion,
  RangeSensorSpec,
  SensorOutput,
} from '../../model/range-sensor.js';
import type { Mount, RobotModel, Structure } from '../../model/robot.js';
import { cameraInfoTopic, isImage } from '../../sensors/range-outputs.js';
import { loadRangeSensors, sensorPresets } from '../sensor/load-range-sensor.js';
import { withOverrides } from '../sensor/sensor-overrides.js';
import { type Fitting, MAX_SENSORS } from './fitting-schema.js';

/** Metres, or parts of a rotation matrix: what rounding in a file does not explain. */
const SAME_PLACE = 1e-3;

/** A robot file's entry and its line, or a bare name from the command line. */
export type FittingRequest = Partial<Fitting> & { sensor: string; location?: SourceLocation };

function readMountMotion(
  { spin, nod, location }: FittingRequest,
  { name, rate, skew }: RangeSensorSpec,
): MountMotion | undefined {
  if (spin && skew && Math.abs(spin.speed) / rate >= Math.PI) {
    throw new InputError(
      `${name} spins half a turn or more during one skewed scan.`,
      'Lower the speed, raise the rate, or set "skew: false".',
      location,
    );
  }
  const motion = spin
    ? { type: 'spin' as const, ...spin }
    : nod && { type: 'nod' as const, ...nod, step: skew ? 1 / rate : 0 };
  if (!motion) return undefined;
  const [x, y, z] = motion.axis.map((part) => part / Math.hypot(...motion.axis));
  return { ...motion, axis: [x, y, z] };
}

/** `wanted`, or the first of wanted_2, wanted_3, ... that is not yet taken. */
function claim(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
  taken.add(name);
  return name;
}

type Body = Structure & Pick<RobotModel, 'radius' | 'vehicle'>;

function differ(one: Transform, other: Transform): boolean {
  return !isSameTransform(one, other, SAME_PLACE);
}

/** A sensor whose frame is a link of the owner's description sits at that link. */
function placeOnLinks(sensor: FittedSensor, body: Body, file: string): FittedSensor {
  const { spec, mount, frame } = sensor;
  const { laser, sonar, rootPose, basePose } = body.geometry;
  const hasOwnPose = mount.pose !== laser && mount.pose !== sonar;
  const given = hasOwnPose
    ? poseFromTransform(compose(basePose, transformFromPose(mount.pose)))
    : mount.pose;
  const pose = hasLink(body, frame)
    ? poseFromTransform(compose(rootPose, linkInRoot(body.joints, frame)))
    : given;
  const warn = (text: string): number => spec.warnings.push(`${file}: ${text}`);
  if (hasOwnPose && differ(transformFromPose(given), transformFromPose(pose))) {
    warn(`${spec.name} sits at the link "${frame}", not at its own pose.`);
  }
  if (mount.pose === laser && !hasLink(body, frame) && !hasLink(body, laser.frame)) {
    warn(
      `No link was found for ${spec.name}, so it sits where the robot file says. ` +
        'Name the link as "geometry.laser.frame" there.',
    );
  }
  return { ...sensor, mount: { ...mount, pose } };
}

class Fitter {
  readonly #body: Body;
  readonly #names = new Set<string>();
  readonly #topics = new Set<string>();
  readonly #frames: Set<string>;
  /** The mounts of `geometry` that are in use. Their frames may be shared. */
  readonly #shared = new Set<Mount>();

  constructor(body: Body) {
    this.#body = body;
    this.#frames = new Set(['map', 'odom', 'base_link', 'base_footprint', body.geometry.imu.frame]);
  }

  fit(loaded: RangeSensorSpec, request: FittingRequest): FittedSensor {
    const adjusted = withOverrides(loaded, request, request.location);
    const legal = (request.name ?? loaded.name).replace(/\W/g, '_').replace(/^(?=\d)/, '_');
    const name = claim(legal, this.#names);
    const outputs = this.#claimTopics(adjusted, name);
    const spec = { ...adjusted, name, outputs, warnings: [...adjusted.warnings] };
    const motion = readMountMotion(request, spec);
    const { laser, sonar } = this.#body.geometry;
    const usual = outputs.every(({ type }) => type === 'range') ? sonar : laser;
    const pose = request.pose ?? spec.mount;
    const mount = { pose: pose ?? usual, motion, ...(this.#body.vehicle && { leans: true }) };
    if (pose) spec.warnings.push(...this.#findDoubts(name, pose, request.location));

    const asUsual =
      !pose && !motion && (request.frame ?? spec.frame ?? usual.frame) === usual.frame;
    const frame = asUsual && this.#share(usual) ? usual.frame : this.#claimFrame(spec, request);
    const opticalFrame = spec.opticalFrame ?? `${frame.replace(/_link$/, '')}_optical_frame`;
    return { spec, mount, frame, opticalFrame, publishTf: request.publish_tf ?? true };
  }

  #findDoubts(name: string, { x, y, z }: Pose3D, location?: SourceLocation): string[] {
    const { radius, geometry } = this.#body;
    const subject = `${location ? `${describeLocation(location)}: ` : ''}${name} is`;
    if (z + geometry.baseHeight < 0) return [`${subject} beneath the floor. Check its pose.`];
    if (Math.hypot(x, y) < radius) return [];
    return [
      `${subject} outside the robot's radius of ${radius} m, so it can pass through walls. ` +
        'Move it in, or raise "robot_radius".',
    ];
  }

  /** A sensor whose topics clash with an earlier one's gets them under its own name. */
  #claimTopics({ outputs }: RangeSensorSpec, name: string): RangeSensorSpec['outputs'] {
    const listTopics = (output: SensorOutput): string[] =>
      [output.topic, ...(isImage(output) ? [cameraInfoTopic(output)] : [])].map((one) =>
        one.replace(/^\//, ''),
      );
    const clash = outputs.flatMap(listTopics).some((topic) => this.#topics.has(topic));
    const claimed = outputs.map((output) =>
      clash
        ? { ...output, topic: `${name}/${output.topic.replace(/^~?\//, '')}`, infoTopic: undefined }
        : output,
    );
    for (const topic of claimed.flatMap(listTopics)) this.#topics.add(topic);
    return claimed;
  }

  /** False if a sensor with a place of its own has taken the mount's frame. */
  #share(mount: Mount): boolean {
    if (!this.#frames.has(mount.frame)) this.#shared.add(mount);
    this.#frames.add(mount.frame);
    return this.#shared.has(mount);
  }

  /** A frame has one place, so a definition's frame that is in use gives way to one of our naming. */
  #claimFrame(
    spec: RangeSensorSpec,
    { frame, location, publish_tf = true }: FittingRequest,
  ): string {
    const named = frame ?? spec.frame;
    if (named && (!publish_tf || !this.#frames.has(named))) {
      this.#frames.add(named);
      return named;
    }
    if (frame) {
      throw new InputError(
        `The frame "${frame}" already has a place on this robot.`,
        'Name another.',
        location,
      );
    }
    const given = claim(`${spec.name}_link`, this.#frames);
    if (named)
      spec.warnings.push(`The frame "${named}" is in use, so ${spec.name} gets "${given}".`);
    return given;
  }
}

/** Those of the robot's own description keep their places, and may share a frame. */
export function fitOwnSensors(robot: Structure, specs: readonly RangeSensorSpec[]): FittedSensor[] {
  if (specs.length > MAX_SENSORS) {
    const problem = `A robot can have ${MAX_SENSORS} range sensors.`;
    throw new InputError(problem, 'Remove some.', robot.ownUrdf);
  }
  const fitter = new Fitter({ ...robot, radius: Infinity });
  return specs.map((spec) => ({
    ...fitter.fit(spec, { sensor: spec.name, publish_tf: false }),
    publishTf: true,
  }));
}

/** Loads the sensors that are asked for, and gives each its mount, frame and topics. */
export function fitSensors(body: Body, requests: readonly FittingRequest[]): FittedSensor[] {
  const fitter = new Fitter(body);
  const fitted: FittedSensor[] = [];
  for (const request of requests) {
    const { sensor, location } = request;
    const isFile = location && /[./]/.test(sensor) && !sensorPresets().includes(sensor);
    const source = isFile ? resolveUserPath(sensor, dirname(location.file)) : sensor;
    const specs = loadRangeSensors(source, location);
    if (specs.length > 1 && (request.pose || request.frame)) {
      throw new InputError(
        `${sensor} holds ${specs.length} sensors, which cannot share one pose or frame.`,
        `Give each an entry of its own, such as "${sensor}#${specs[0].name}".`,
        location,
      );
    }
    fitted.push(...specs.map((spec) => fitter.fit(spec, request)));
    if (fitted.length > MAX_SENSORS) {
      throw new InputError(
        `A robot can have ${MAX_SENSORS} range sensors.`,
        'Remove some.',
        location,
      );
    }
  }
  const { ownUrdf } = body;
  return ownUrdf ? fitted.map((sensor) => placeOnLinks(sensor, body, ownUrdf.file)) : fitted;
}
