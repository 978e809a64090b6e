import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { between, block, choice, flag, numeric, text } from '../../core/schema.js';
import { suggestName } from '../../core/suggest.js';
import { BASES } from '../../drive/bases/index.js';
import { composePoses, invertPose, type Pose2D } from '../../math/pose.js';
import { placeSchema } from '../place.js';
import type { RunContext, ScenarioRobot } from '../run/run-context.js';
import type { Observation, Sense } from './controller.js';
import { defineController, DONE, requireTurnOnSpot, type SettingsOf, span, speed } from './kind.js';
import { type Leg, LocalPlanner, LOOK_AHEAD } from './local-planner.js';
import { Nearby } from './nearby.js';
import { Route } from './route.js';

const MAX_POINTS = 10_000;
/** Metres: the straight run onto a dock, and how near its ends must be met. */
const DOCK_RUN = 0.5;
const DOCK_RUN_TOLERANCE = 0.1;
const DOCK_TOLERANCE = 0.02;

const LAPS = 'a count of at least 1, or "forever"';
const places = z.array(placeSchema).max(MAX_POINTS);
const keys = {
  points: places.default([]).describe('Where to go. At a point with a yaw it turns to that.'),
  laps: z
    .union([numeric(z.int(LAPS).min(1, LAPS)), choice(['forever'])], LAPS)
    .default(1)
    .describe('How many times to go through the points, or "forever".'),
  by: choice(['truth', 'odometry']).default('truth').describe('How it knows where it is.'),
  speed: speed.default(0.35).describe('The most, in m/s.'),
  turn_rate: speed.default(1.5).describe('The most, in rad/s.'),
  tolerance: span.default(0.03).describe('Metres, at the end and at each point with a yaw.'),
  pass_within: span.default(0.15).describe('Metres, at the other points.'),
  strafe: flag
    .default(false)
    .describe('Whether a mecanum or omni base keeps its heading as it goes.'),
  avoid: choice(['steer', 'wait', 'none'])
    .default('steer')
    .describe(
      'What it does about things that its lidar sees within 0.8 m ahead. It takes dust for obstacles, and a dozen robots that meet at one spot jam.',
    ),
  gap: between(0, 10)
    .default(0.15)
    .describe(
      'Metres that it keeps from those things. It waits for ever before a point that is nearer than its radius and this gap to a wall.',
    ),
  dock: z
    .preprocess(
      (value) => (typeof value === 'string' ? { name: value } : value),
      block({
        name: text.describe('One of the docks of the world file.'),
        below: numeric(z.number().positive().max(1))
          .optional()
          .describe('It goes as soon as the battery is below this share, and no sooner.'),
        via: places.default([]).describe('Points on the way there.'),
      }),
    )
    .optional()
    .describe(
      'The dock on which it ends, by its name or as a block. It lines up 0.5 m before the dock, and drives on forwards.',
    ),
};
type Settings = SettingsOf<typeof keys>;

function planLegs(points: Settings['points'], settings: Settings, run: RunContext): Leg[] {
  return points.map((place) => {
    const { x, y, yaw } = run.resolvePlace(place);
    return typeof place === 'string' || place.hasYaw
      ? { x, y, yaw, tolerance: settings.tolerance }
      : { x, y, yaw: undefined, tolerance: settings.pass_within };
  });
}

function legsOnto(name: string, { world }: RunContext): Leg[] {
  const docks = world.population?.docks ?? [];
  const dock = docks.find((one) => one.name === name);
  if (!dock) {
    const names = docks.map((one) => one.name);
    const fix =
      names.length > 0 ? suggestName(name, names) : 'List it under "docks" in a world file.';
    throw new InputError(`The world has no dock "${name}".`, fix);
  }
  const before = composePoses(dock.pose, { x: -DOCK_RUN, y: 0, yaw: 0 }, { ...dock.pose });
  return [
    { ...before, tolerance: DOCK_RUN_TOLERANCE },
    { ...dock.pose, tolerance: DOCK_TOLERANCE, snug: true },
  ];
}

/** Odometry is laid onto the world once, as by a robot that is told where it starts. */
function reckoner(robot: ScenarioRobot): (seen: Observation) => Readonly<Pose2D> | undefined {
  const pose = { x: 0, y: 0, yaw: 0 };
  let origin: Pose2D | undefined;
  return ({ odom }) => {
    if (!odom) return undefined;
    origin ??= composePoses(robot.truth, invertPose(odom, pose), { ...pose });
    return composePoses(origin, odom, pose);
  };
}

function check({ points, dock, strafe }: Settings, { name, robot }: ScenarioRobot): void {
  const subject = `The controller of ${name}`;
  if (points.length === 0 && !dock) {
    throw new InputError(`${subject} has nowhere to go.`, 'Give it "points" or a "dock".');
  }
  if (strafe && !BASES[robot.kinematics.baseType].holonomic) {
    throw new InputError(
      `${subject} cannot strafe.`,
      'Remove "strafe", or use a mecanum or omni base.',
    );
  }
  if (dock?.below !== undefined && !robot.has.battery) {
    throw new InputError(`${subject} has no battery gauge.`, 'Remove "below", or fit one.');
  }
}

export const waypoints = defineController(
  'waypoints',
  'Goes from point to point, and perhaps onto a dock. It plans no path.',
  keys,
  (settings, robot, run) => {
    check(settings, robot);
    requireTurnOnSpot(robot);
    const { points, dock, avoid, by } = settings;
    const { radius } = robot.robot;
    const reach = radius + 2 * settings.gap + LOOK_AHEAD;
    const nearby = avoid === 'none' ? undefined : new Nearby(robot, reach, 'Set "avoid: none".');
    const planner = new LocalPlanner(settings, radius, nearby);
    const laps = settings.laps === 'forever' ? Infinity : settings.laps;
    const legs = planLegs(points, settings, run);
    const tour = new Route(planner, legs, legs.length > 0 ? laps : 0, settings.tolerance);
    const legsHome = dock && [...planLegs(dock.via, settings, run), ...legsOnto(dock.name, run)];
    const home = legsHome && new Route(planner, legsHome, 1, DOCK_TOLERANCE);
    const poseIn = by === 'odometry' ? reckoner(robot) : () => robot.truth;
    const below = dock?.below;

    const observe: Sense[] = [];
    if (nearby) observe.push('scan');
    if (by === 'odometry') observe.push('odom');
    if (below !== undefined) observe.push('battery');

    const still = {};
    let low = false;
    return {
      observe,
      update(seen) {
        const pose = poseIn(seen);
        if (!pose || (nearby && !seen.scan)) return still;
        if (seen.scan) nearby?.take(seen.scan);
        low ||= (seen.battery?.level ?? 1) < (below ?? 0);
        const onTour = low ? undefined : tour.follow(pose, seen.time);
        if (onTour) return onTour;
        return low || below === undefined ? (home?.follow(pose, seen.time) ?? DONE) : still;
      },
    };
  },
);
