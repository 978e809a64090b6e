import { InputError } from '../../core/errors.js';
import { poseFromTransform } from '../../math/transform.js';
import type { Geometry, RobotModel } from '../../model/robot.js';
import type { YamlFile } from '../../core/validate.js';
import { placeCorners } from '../../world/footprint.js';
import { footprintSchema } from './footprint.js';
import { locateKey, type Warn } from './keys.js';
import type { RobotFile } from './schema.js';

/** Metres: the radius with no costmap to go by, and the margin round a costmap's. */
const USUAL_RADIUS = 0.2;
const COSTMAP_MARGIN = 0.05;

type Outline = Pick<RobotModel, 'radius' | 'footprint'>;

function polygon(corners: readonly (readonly [number, number])[]): Outline {
  const radius = Math.max(...corners.map(([x, y]) => Math.hypot(x, y)));
  return { radius, footprint: corners.flat() };
}

/** A robot file's polygon is in base_link, which a URDF may shift or turn against its root. */
export function placeOutline(outline: Outline, { basePose }: Geometry): Outline {
  const { footprint } = outline;
  return footprint ? polygon(placeCorners(footprint, poseFromTransform(basePose))) : outline;
}

/** Every place where a costmap's parameters may be, the local one's first. */
function listCostmaps({
  local_costmap: local,
  global_costmap: global,
}: RobotFile['nav2']): [path: string, keys: { robot_radius?: number; footprint?: unknown }][] {
  return Object.entries({
    local_costmap: local,
    'local_costmap.local_costmap': local.local_costmap,
    global_costmap: global,
    'global_costmap.global_costmap': global.global_costmap,
  }).flatMap(([path, level]) => [
    [`nav2.${path}`, level],
    [`nav2.${path}.ros__parameters`, level.ros__parameters],
  ]);
}

/**
 * What collides: the simulation's own polygon or disc, or else what Nav2 plans with.
 * @param unusable Takes each of Nav2's footprints that had to be passed over.
 */
export function readFootprint(
  { base_controller, nav2 }: RobotFile,
  yaml: YamlFile,
  warn: Warn,
  unusable: InputError[],
): Outline {
  const { footprint, robot_radius: radius } = base_controller.simulation;
  if (footprint && radius) {
    warn('base_controller.simulation.robot_radius', 'The footprint collides, not this disc.');
  }
  if (footprint) return polygon(footprint);
  if (radius) return { radius, footprint: undefined };

  const costmaps = listCostmaps(nav2);
  for (const [path, keys] of costmaps) {
    // "[]" is Nav2's default, and means none.
    if (!/\d/.test(JSON.stringify(keys.footprint ?? ''))) continue;
    const { data, error } = footprintSchema.safeParse(keys.footprint);
    if (data) return polygon(data);
    unusable.push(
      new InputError(
        `This footprint is not simulated: it must be ${error.issues[0].message}.`,
        'Correct it, or give "base_controller.simulation" a "footprint" or a "robot_radius".',
        locateKey(yaml, `${path}.footprint`),
      ),
    );
  }
  const largest = Math.max(...costmaps.map(([, keys]) => keys.robot_radius ?? 0));
  return { radius: largest > 0 ? largest + COSTMAP_MARGIN : USUAL_RADIUS, footprint: undefined };
}
