import { z } from 'zod';
import {
  between,
  block,
  byType,
  choice,
  coordinate,
  flag,
  inRadians,
  MAX_ANGLE,
  numeric,
  path,
  planarPose,
  point,
  seconds,
  size,
  spatialPose,
  text,
} from '../../core/schema.js';
import { CATEGORIES, MAX_ROBOTS } from '../../world/population.js';
import { PRESET_NAMES } from '../../world/obstacle-presets.js';
import { gaitKeys, motionSchema } from './motions.js';
import { shapeBlocks } from './shape-schema.js';

/** @limit Worlds and meshes: Obstacles. */
export const MAX_OBSTACLES = 5000;
/** @limit Worlds and meshes: Doors, docks and named poses, each. */
const MAX_OTHERS = 2000;
/** Amperes. */
const MAX_CURRENT = 1000;
/** Seconds. */
const QUICKEST_DOOR = 0.1;

const NAME = 'a ROS name: up to 100 letters, digits and single underscores, with no digit first';
const name = z.string(NAME).regex(/^(?!.*__)[A-Za-z_]\w{0,99}$/, NAME);
const labels = { description: text.nullish(), tags: z.array(text).nullish() };

const obstacleKeys = {
  ...labels,
  category: choice(CATEGORIES).optional().describe('As run control reports it.'),
  at: planarPose.optional().describe('Where it stands on the floor: x, y, yaw.'),
  pose: spatialPose.optional(),
  mass: numeric(z.number().min(1e-4).max(1e6))
    .optional()
    .describe(
      'In kg. With it the obstacle is loose: the rigid physics lets it fall and be pushed.',
    ),
  friction: numeric(z.number().min(0))
    .optional()
    .describe(
      "Coulomb's coefficient, with a mass: 0.5 by default. Of two that touch, the lower counts.",
    ),
  ...gaitKeys,
  motion: motionSchema
    .nullish()
    .describe('How it moves. Without at or pose, the obstacle begins where its motion does.'),
};

const named = { name, ...obstacleKeys };
const obstacle = byType([
  block({ type: z.literal(PRESET_NAMES), ...named }),
  ...shapeBlocks(named),
]);

const nameless = { name: name.optional(), ...obstacleKeys };
/** One that is spawned may take its name from the request. */
export const spawnedObstacleSchema = byType([
  block({ type: z.literal(PRESET_NAMES), ...nameless }),
  ...shapeBlocks(nameless),
]);

const robot = block({
  name: name.refine((given) => given !== 'world', 'other than "world", which only:= uses'),
  config_file: path
    .nullish()
    .describe("A built-in robot, a robot file, a URDF or an SDF model. By default, the launch's."),
  own_sensors: flag
    .optional()
    .describe("Whether it keeps its file's sensors, whatever the launch fits."),
  start: planarPose.nullish().describe('By default, a free place.'),
  z: coordinate.optional().describe("The height of a vehicle's start. Unset, the usual one."),
}).refine(
  ({ start, z: height }) => start || height === undefined,
  'a block with a start, since it has a z',
);

const door = block({
  name,
  ...labels,
  type: choice(['swing', 'slide'])
    .default('swing')
    .describe('A swing door turns about "from", and a slide door goes away past "from".'),
  from: point.describe('The hinge, or the side that it slides to.'),
  to: point.describe('The other side of the doorway. Leave this gap in the wall.'),
  height: size.default(2),
  thickness: size.default(0.04),
  angle: numeric(
    z.number().refine((angle) => Math.abs(angle) <= MAX_ANGLE, `an angle ${inRadians}`),
  )
    .optional()
    .describe('How far it swings, counter-clockwise. By default, a quarter turn.'),
  duration: seconds
    .refine((time) => time >= QUICKEST_DOOR, `at least ${QUICKEST_DOOR}`)
    .default(2)
    .describe('Seconds from shut to open.'),
  open: flag.default(false).describe('Whether it begins open.'),
  ajar: between(0, 1)
    .optional()
    .describe('How far open it begins, if it is still on its way: 0 is shut, and 1 open.'),
  timer: block({ open: seconds, shut: seconds })
    .nullish()
    .describe('The seconds for which the door stays open and shut, in turn.'),
  sensor: block({ range: size, hold: seconds.default(2) })
    .nullish()
    .describe("It opens for a robot in range of the doorway's middle, and for `hold` s more."),
});

const dock = block({
  name,
  pose: planarPose.describe("Of a docked robot's base_link."),
  current: numeric(z.number().positive().max(MAX_CURRENT))
    .default(2)
    .describe('Amperes that go into the pack, whatever its chemistry.'),
  charger: choice(['ahead', 'behind', 'none'])
    .default('ahead')
    .describe('Where the charger stands. It is a fixed box, 0.15 m deep and 0.4 m wide and high.'),
  charger_distance: size
    .default(0.4)
    .describe("Metres from the pose to the charger's face. Raise it for a long robot."),
});

const namedPose = block({ name, ...labels, pose: planarPose });

export const populationKeys = {
  robots: z
    .array(robot)
    .max(MAX_ROBOTS)
    .nullish()
    .describe(
      'A fleet. Each name is a namespace, and is unique among robots, obstacles, doors, docks and poses.',
    ),
  example_fleet: flag
    .optional()
    .describe('Whether config_file:= or urdf:= gives that one robot, in place of the fleet.'),
  obstacles: z
    .array(obstacle)
    .max(MAX_OBSTACLES)
    .nullish()
    .describe(
      'Things that can move. An obstacle waits for a robot in its way, and passes through everything else.',
    ),
  doors: z
    .array(door)
    .max(MAX_OTHERS)
    .nullish()
    .describe('Doors, which a timer, a sensor or the service NAME/open can open.'),
  docks: z.array(dock).max(MAX_OTHERS).nullish().describe('Places where a robot charges.'),
  poses: z
    .array(namedPose)
    .max(MAX_OTHERS)
    .nullish()
    .describe('Named poses, for scenarios and run control.'),
};

export type PopulationEntries = z.output<z.ZodObject<typeof populationKeys>>;
export type ObstacleEntry = z.output<typeof spawnedObstacleSchema>;
export type DoorEntry = z.output<typeof door>;
export type DockEntry = z.output<typeof dock>;
