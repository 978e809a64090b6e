// The kinds of motion that a world file can give an obstacle.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import {
  anglesFrom,
  between,
  block,
  byType,
  choice,
  coordinate,
  flag,
  inRadians,
  numeric,
  point,
  seconds,
  size,
} from '../../core/schema.js';
import { driftMotion } from '../../world/motion/drift.js';
import { type Gait, MAX_RATE, type Motion } from '../../world/motion/itinerary.js';
import { Planner } from '../../world/motion/planner.js';
import { trajectoryMotion } from '../../world/motion/trajectory.js';
import { MAX_WAYPOINTS, REPEATS, waypointMotion } from '../../world/motion/waypoints.js';
import { guidedKeys, type Projection, readGuidedRoute } from './guided-route.js';

/** In m/s and in rad/s. */
const MIN_RATE = 0.001;
const rate = between(MIN_RATE, MAX_RATE).optional();

/** Every kind of motion has these, and so has an obstacle, for the routes that it is sent. */
export const gaitKeys = {
  speed: rate.describe("In m/s, reached at once. By default a preset's own, or else 0.5."),
  turn_rate: rate.describe(
    "Of a turn on the spot, in rad/s. By default a preset's own, or else 1.5.",
  ),
  face_forward: flag
    .optional()
    .describe('Whether it turns on the spot to face the way that it goes. By default it does.'),
};

const nextPoint = numeric(z.int().min(0))
  .default(0)
  .describe('The point that it heads for first, from 0. The way back counts on from the last.');

export type GaitEntry = z.output<z.ZodObject<typeof gaitKeys>>;

export function readGait(entry: GaitEntry, usual: Gait): Gait {
  const { speed = usual.speed, turn_rate: turnRate = usual.turnRate } = entry;
  return { speed, turnRate, faces: entry.face_forward ?? usual.faces };
}

interface MotionKind {
  readonly type: string;
  readonly schema: z.ZodObject;
  /** @param entry Has passed the schema. */
  build(entry: unknown, gait: Gait, project?: Projection): Motion;
}

function defineMotion<Keys extends z.ZodRawShape>(
  type: string,
  keys: Keys,
  build: (entry: z.output<z.ZodObject<Keys>>, gait: Gait, project?: Projection) => Motion,
): MotionKind {
  return { type, schema: block({ type: z.literal(type), ...keys, ...gaitKeys }), build };
}

const PLACE = 'a list of [x, y] or [x, y, yaw]';
const place = z
  .array(coordinate, PLACE)
  .refine(({ length }) => length === 2 || length === 3, PLACE)
  .refine(anglesFrom(2), `a point with its yaw ${inRadians}`);
const waypoint = z.union(
  [place, block({ at: place, wait: seconds.optional() })],
  `${PLACE}, or { at: [x, y], wait: SECONDS }`,
);

const waypoints = defineMotion(
  'waypoints',
  {
    points: z
      .array(waypoint)
      .min(1)
      .max(MAX_WAYPOINTS)
      .describe('In the world frame. At a point with a yaw, it turns to that yaw and then waits.'),
    wait: seconds.default(0).describe('At each point that gives no wait of its own.'),
    repeat: choice(REPEATS).default('loop'),
    next: nextPoint,
  },
  ({ points, wait: usual, repeat, next }, gait) => {
    const stops = points.map((point) => {
      const { at, wait = usual } = Array.isArray(point) ? { at: point } : point;
      return { x: at[0], y: at[1], yaw: at.at(2), wait };
    });
    return waypointMotion(stops, repeat, gait, next);
  },
);

const line = defineMotion(
  'line',
  {
    from: point,
    to: point,
    wait: seconds.default(0).describe('At each end.'),
    repeat: choice(REPEATS).default('back_and_forth'),
    next: nextPoint,
  },
  ({ from, to, wait, repeat, next }, gait) =>
    waypointMotion(
      [from, to].map(([x, y]) => ({ x, y, wait })),
      repeat,
      gait,
      next,
    ),
);

/** Metres. */
const MIN_RADIUS = 0.01;

const circle = defineMotion(
  'circle',
  {
    center: point.describe(
      "The motion begins east of this point, or at the circle's nearest point to the obstacle's own pose.",
    ),
    radius: size.refine((radius) => radius >= MIN_RADIUS, `at least ${MIN_RADIUS}`),
    clockwise: flag.default(false),
    repeat: choice(['loop', 'once']).default('loop'),
  },
  ({ center: [x, y], radius, clockwise, repeat }, gait) => {
    const turn = clockwise ? -2 * Math.PI : 2 * Math.PI;
    return {
      gait,
      start: { x: x + radius, y, yaw: gait.faces ? turn / 4 : 0 },
      plan(from) {
        const planner = new Planner(from, gait);
        const nearest = Math.atan2(from.y - y, from.x - x);
        const lap = (): void => planner.goRound(x, y, turn);
        planner.goTo(x + radius * Math.cos(nearest), y + radius * Math.sin(nearest));
        if (repeat === 'loop') return planner.repeat(lap);
        lap();
        return planner.finish();
      },
    };
  },
);

const velocity = between(-MAX_RATE, MAX_RATE)
  .default(0)
  .describe("In the obstacle's own frame, in m/s or rad/s. It holds for ever.");

const twist = defineMotion('twist', { vx: velocity, vy: velocity, wz: velocity }, driftMotion);

const TIMED = 'a list of [time, x, y, yaw]';

const trajectory = defineMotion(
  'trajectory',
  {
    points: z
      .array(z.tuple([seconds, coordinate, coordinate, coordinate], TIMED))
      .min(1)
      .max(MAX_WAYPOINTS)
      .refine(
        (points) => points.every(([time], i) => i === 0 || time >= points[i - 1][0]),
        'in the order of their times',
      )
      .describe('Each is [time, x, y, yaw], and is reached at that time, whatever the speed.'),
    repeat: choice(['loop', 'once'])
      .default('loop')
      .describe('A loop jumps from the last point to the first, as a Gazebo actor does.'),
    next: nextPoint,
  },
  ({ points, repeat, next }, gait) =>
    trajectoryMotion(
      points.map(([time, x, y, yaw]) => ({ time, x, y, yaw })),
      repeat === 'loop',
      gait,
      next,
    ),
);

const guided = defineMotion(
  'guided',
  { ...guidedKeys, next: nextPoint },
  (entry, gait, project) => {
    const route = readGuidedRoute(entry, project);
    if (route.points.some(({ z }) => z !== undefined))
      throw new InputError('An obstacle keeps its height.', 'Remove "z" from its points.');
    const lines = waypointMotion(route.points, route.loop ? 'loop' : 'once', gait, entry.next);
    return { ...lines, guided: route };
  },
);

const KINDS = [waypoints, line, circle, twist, trajectory, guided];

const [first, ...others] = KINDS.map(({ schema }) => schema);
export const motionSchema = byType([first, ...others]);

/** @param usual For what the entry leaves out. */
export function readMotion(
  entry: z.output<typeof motionSchema>,
  usual: Gait,
  project?: Projection,
): Motion {
  const [kind] = KINDS.filter(({ type }) => type === entry.type);
  return kind.build(entry, readGait(entry, usual), project);
}
