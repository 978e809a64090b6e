// The links and mounts that a robot file's `geometry` describes.
import { pathToFileURL } from 'node:url';
import { resolveUserPath } from '../../core/paths.js';
import { BASES } from '../../drive/bases/index.js';
import { ORIGIN_3D } from '../../math/pose.js';
import { IDENTITY } from '../../math/transform.js';
import {
  BASE_FRAME,
  BLACK,
  BLUE,
  fixedJoint,
  FOOTPRINT_FRAME,
  GREY,
  solidLink,
} from '../../model/links.js';
import type { Geometry, Mount, Structure, Wheel } from '../../model/robot.js';
import type { Triple } from '../../model/sensor-settings.js';
import type { RobotFile } from './schema.js';

/** Kilograms. */
const CASTER_MASS = 0.02;

/** Derived sizes are rounded to 0.1 mm, as in linorobot2's robot description. */
function rounded(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}

function readMount(
  given: RobotFile['geometry']['laser'],
  usual: { frame: string; x?: number; z?: number },
): Mount {
  const { frame = usual.frame, x = usual.x ?? 0, y = 0, z = usual.z ?? 0 } = given;
  return { frame, x, y, z, roll: given.roll, pitch: given.pitch, yaw: given.yaw };
}

function readWheels({ kinematics, geometry }: RobotFile): Wheel[] {
  const axle = (prefix: string, x: number): Wheel[] =>
    Object.entries({ left: 1, right: -1 }).map(([side, sign]) => ({
      joint: `${prefix}${side}_wheel_joint`,
      link: `${prefix}${side}_wheel_link`,
      x,
      y: (sign * kinematics.lr_wheels_distance) / 2,
      z: geometry.wheel.z,
      radius: kinematics.wheel_diameter / 2,
    }));
  const front = kinematics.fr_wheels_distance / 2;
  return BASES[kinematics.base_type].wheelCount === 2
    ? axle('', 0)
    : [...axle('front_', front), ...axle('rear_', -front)];
}

function meshUri(mesh: string | undefined, folder: string): string | undefined {
  return !mesh || /^\w+:\/\//.test(mesh) ? mesh : pathToFileURL(resolveUserPath(mesh, folder)).href;
}

/** The chassis, with what the file leaves out in proportion to the wheels. Metres. */
export function readBodySize({ geometry: { body, wheel }, kinematics }: RobotFile): Triple {
  const { wheel_diameter: diameter, lr_wheels_distance: track } = kinematics;
  return [
    body.length ?? rounded(kinematics.fr_wheels_distance + 1.5 * diameter),
    body.width ?? rounded(Math.max(track - 1.5 * tyreWidth(wheel.width, diameter), diameter)),
    body.height ?? rounded(0.3 * diameter),
  ];
}

function tyreWidth(given: number | undefined, diameter: number): number {
  return given ?? rounded(diameter / 4);
}

export function readGeometry(file: RobotFile): Geometry {
  const { wheel, laser, imu, sonar } = file.geometry;
  const diameter = file.kinematics.wheel_diameter;
  const [length, , height] = readBodySize(file);
  const baseHeight = diameter / 2 - wheel.z;
  return {
    rootFrame: BASE_FRAME,
    rootHeight: baseHeight,
    baseHeight,
    rootPose: IDENTITY,
    basePose: IDENTITY,
    wheels: readWheels(file),
    laser: readMount(laser, { frame: 'laser', z: rounded(height / 2 + diameter / 2) }),
    imu: readMount(imu, { frame: 'imu_link' }),
    sonar: readMount(sonar, { frame: 'sonar_link', x: rounded(length / 2) }),
  };
}

/** The body, wheels and casters. Paths start at `folder`. */
export function buildChassis(file: RobotFile, geometry: Geometry, folder: string): Structure {
  const { body, wheel, casters, mesh } = file.geometry;
  const { baseHeight, wheels } = geometry;
  const size = readBodySize(file);
  const hull = { mass: body.mass, material: BLUE, mesh: meshUri(mesh.base, folder) };
  const links = [solidLink(BASE_FRAME, { type: 'box', size }, hull), { name: FOOTPRINT_FRAME }];
  // A child of base_link, since a frame has one parent and base_link's is odom.
  const joints = [fixedJoint(BASE_FRAME, FOOTPRINT_FRAME, { z: -baseHeight })];

  const diameter = file.kinematics.wheel_diameter;
  const mass = wheel.mass ?? rounded(2 * diameter);
  const tyre = { mass, material: BLACK, mesh: meshUri(mesh.wheel, folder) };
  const length = tyreWidth(wheel.width, diameter);
  const origin = { ...ORIGIN_3D, roll: Math.PI / 2 };
  for (const { joint: name, link, x, y, z, radius } of wheels) {
    const axle = fixedJoint(BASE_FRAME, link, { x, y, z });
    joints.push({ ...axle, name, type: 'continuous', axis: [0, 1, 0] });
    links.push(solidLink(link, { type: 'cylinder', radius, length, origin }, tyre));
  }

  const radius = baseHeight / 2;
  for (const end of ['front', 'rear'] as const) {
    if (wheels.length > 2 || !casters[end] || radius <= 0) continue;
    const link = `${end}_caster_wheel_link`;
    const x = (end === 'front' ? 1 : -1) * (size[0] / 2 - radius);
    joints.push(fixedJoint(BASE_FRAME, link, { x, z: -radius }));
    links.push(solidLink(link, { type: 'sphere', radius }, { mass: CASTER_MASS, material: GREY }));
  }
  return { links, joints, geometry };
}
