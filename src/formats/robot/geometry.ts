import { pathToFileURL } from 'node:url';
import { resolveUserPath } from '../../core/paths.js';
import { BASES } from '../../drive/bases/index.js';
import type { Geometry, Mount, Wheel } from '../../model/robot.js';
import type { RobotFile } from './schema.js';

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
    }));
  const front = kinematics.fr_wheels_distance / 2;
  return BASES[kinematics.base_type].wheelCount === 2
    ? axle('', 0)
    : [...axle('front_', front), ...axle('rear_', -front)];
}

function meshUri(mesh: string | undefined, folder: string): string | undefined {
  return !mesh || /^\w+:\/\//.test(mesh) ? mesh : pathToFileURL(resolveUserPath(mesh, folder)).href;
}

/** Fills in what the `geometry` block leaves out, in proportion to the wheels. Paths start at `folder`. */
export function readGeometry(file: RobotFile, folder: string): Geometry {
  const { body, wheel, casters, laser, imu, sonar, urdf, mesh } = file.geometry;
  const { wheel_diameter: diameter, lr_wheels_distance: track } = file.kinematics;
  const hasCasters = BASES[file.kinematics.base_type].wheelCount === 2;
  const wheelWidth = wheel.width ?? rounded(diameter / 4);
  const length = body.length ?? rounded(file.kinematics.fr_wheels_distance + 1.5 * diameter);
  const width = body.width ?? rounded(Math.max(track - 1.5 * wheelWidth, diameter));
  const height = body.height ?? rounded(0.3 * diameter);
  const baseHeight = diameter / 2 - wheel.z;
  return {
    rootFrame: 'base_link',
    rootHeight: baseHeight,
    urdf: urdf && resolveUserPath(urdf, folder),
    meshes: { base: meshUri(mesh.base, folder), wheel: meshUri(mesh.wheel, folder) },
    baseHeight,
    body: { length, width, height, mass: body.mass },
    wheel: { width: wheelWidth, mass: wheel.mass ?? rounded(2 * diameter), z: wheel.z },
    casters: { front: hasCasters && casters.front, rear: hasCasters && casters.rear },
    wheels: readWheels(file),
    laser: readMount(laser, { frame: 'laser', z: rounded(height / 2 + diameter / 2) }),
    imu: readMount(imu, { frame: 'imu_link' }),
    sonar: readMount(sonar, { frame: 'sonar_link', x: rounded(length / 2) }),
  };
}
