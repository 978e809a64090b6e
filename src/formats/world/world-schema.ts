import { z } from 'zod';
import {
  between,
  block,
  byType,
  coordinate,
  flag,
  namedList,
  numeric,
  path,
  planarPose,
  size,
  spatialPose,
  text,
} from '../../core/schema.js';
import { appearanceKeys } from './appearance-schema.js';
import { populationKeys } from './population-schema.js';
import { shapeBlocks } from './shape-schema.js';
import { conditionsSchema } from './conditions-schema.js';

const worldObject = byType(
  shapeBlocks({ name: text.nullish(), pose: spatialPose.default([0, 0, 0]) }),
);

export type WorldObject = z.output<typeof worldObject>;

export const worldFileSchema = block({
  rayrover_world: numeric(
    z.literal(1, '1, the version of world files that this rayrover reads'),
  ).describe('The version of this format.'),
  description: z.string().nullish(),
  map: path.nullish().describe("A map's YAML file, from this file's folder; or wall, or rooms."),
  unknown_is_solid: flag.default(false).describe("Whether the map's unknown cells are walls."),
  room: namedList(size, 'x, y')
    .nullish()
    .describe('In place of a map: the size of an empty room, centred on the origin.'),
  walls: z
    .array(namedList(coordinate, 'x1, y1, x2, y2'))
    .nullish()
    .describe('Walls without thickness.'),
  wall_height: size.nullish().describe("Of these walls and the map's, in metres. By default, 2."),
  floor: flag
    .default(true)
    .describe(
      'Whether to add a floor at z = 0, which reaches 200 m past the world. Set it to false if a mesh brings its own.',
    ),
  start: planarPose.nullish().describe('Where the robot starts.'),
  robot: block({
    config_file: path.optional().describe('A built-in robot or a robot file.'),
    urdf: path.optional().describe('A URDF, xacro file or SDF model.'),
    bridge: path.optional().describe("ros_gz_bridge's YAML, which names that model's topics."),
    sensors: z
      .array(path)
      .min(1)
      .optional()
      .describe("Presets or sensor files, in place of the robot file's."),
    lidar: flag.optional().describe('False leaves the 2D lidar out.'),
    sim_depth: flag.optional().describe('Whether to add a depth camera.'),
    sim_tof: flag.optional().describe('Whether to add a time-of-flight sensor.'),
    z: coordinate.optional().describe("The height of a vehicle's start."),
  })
    .optional()
    .describe(
      "Defaults for the launch arguments of these names, unless the launch names a robot. Paths are from this file's folder.",
    ),
  no_robots: flag.optional().describe('Whether a launch that asks for no robot starts none.'),
  sea: block({
    depth: between(0.1, 11_000)
      .default(50)
      .describe('Of the flat seabed, which takes the place of the floor, m.'),
    start: planarPose.default([0, 0, 0]).describe('Where a vehicle starts.'),
  })
    .optional()
    .describe(
      'Water up to z = 0. Ground robots need a solid whose top is at that height, with a wall round it.',
    ),
  environment: conditionsSchema.optional().describe('The waves, the current and the wind.'),
  objects: z
    .array(worldObject)
    .nullish()
    .describe('Fixed things, which rays hit and robots bump into.'),
  ...appearanceKeys,
  ...populationKeys,
}).meta({ title: 'rayrover world' });
