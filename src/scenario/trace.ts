// Records what a report draws.
import { composePoses, ORIGIN, type Pose2D } from '../math/pose.js';
import { ODOM_FRAME } from '../ros/parameters/common.js';
import type { BodyStates } from '../runtime/messages.js';
import { BEST_EFFORT } from '../runtime/transport.js';
import { BODY_STRIDE } from '../world/bodies.js';
import { Placement } from '../world/footprint.js';
import { DEFAULT_HEIGHT, obstaclesFor } from '../world/obstacles.js';
import type { Scene } from '../world/scene.js';
import { Locator, MAP_FRAME, mapOrigins, odometryOrigin } from './expectations/gauges/belief.js';
import { followCharge } from './expectations/gauges/charge.js';
import { followClearance, HORIZON } from './expectations/gauges/clearance.js';
import { followContacts } from './expectations/gauges/contacts.js';
import { oncePer } from './expectations/kind.js';
import { rounded } from './expectations/wording.js';
import type { RunContext, ScenarioRobot } from './run/run-context.js';
import type { RobotTrace, Trace } from './run/result.js';

/** Seconds between samples, until there are too many. */
const PERIOD = 0.2;
/** A fleet shares `total`, and each of its robots has from `least` to `most`. */
const SAMPLES = { total: 20_000, least: 20, most: 2000 };

type Columns = Omit<RobotTrace, 'name' | 'radius' | 'contacts'>;
type Sample = { [Key in keyof Columns]: Columns[Key][number] };

const roundedWalls = oncePer(({ walls }: Scene) => Array.from(walls, rounded));
const everyOther = <Item>(items: Item[]): Item[] => items.filter((_, i) => i % 2 === 0);

/** Returns the function that gives where a robot takes itself to be in the world. */
function followBelief(robot: ScenarioRobot, run: RunContext): () => Pose2D | undefined {
  const start = odometryOrigin('start', robot, run);
  const [inMap, inOdom] = [MAP_FRAME, ODOM_FRAME].map((frame) => new Locator(robot, run, frame));
  const pose = new Placement();
  const errorFrom = (origin: Readonly<Pose2D>, fix: Readonly<Pose2D>): number => {
    const { x, y } = composePoses(origin, fix, pose);
    return Math.hypot(x - robot.truth.x, y - robot.truth.y);
  };
  let mapOrigin: Readonly<Pose2D> | undefined;
  return () => {
    const fix = inMap.locate();
    if (!fix) {
      const drifting = inOdom.locate();
      return drifting && composePoses(start, drifting, pose);
    }
    // Unless an expectation says, the first fix tells SLAM's frame from that of the world's map.
    mapOrigin ??=
      mapOrigins.get(robot) ?? (errorFrom(start, fix) < errorFrom(ORIGIN, fix) ? start : ORIGIN);
    return composePoses(mapOrigin, fix, pose);
  };
}

function followRobot(
  robot: ScenarioRobot,
  run: RunContext,
  mostContacts: number,
): { sample: () => Sample; contacts: RobotTrace['contacts'] } {
  const { truth } = robot;
  const [gauge, believed] = [followClearance(robot, run), followBelief(robot, run)];
  const contacts: RobotTrace['contacts'][number][] = [];
  let battery: number | null = null;
  followCharge(robot, run, (share) => (battery = rounded(share)));
  followContacts(robot, run, ({ point }, isNew) => {
    if (!isNew || contacts.length >= mostContacts) return;
    contacts.push({ time: rounded(run.time), x: rounded(point.x), y: rounded(point.y) });
  });
  const sample = (): Sample => {
    const [belief, gap] = [believed(), gauge.measure(HORIZON)];
    return {
      time: rounded(run.time),
      x: rounded(truth.x),
      y: rounded(truth.y),
      yaw: rounded(truth.yaw),
      believedX: belief ? rounded(belief.x) : null,
      believedY: belief ? rounded(belief.y) : null,
      speed: rounded(Math.hypot(truth.vx, truth.vy)),
      turnRate: rounded(truth.wz),
      clearance: gap < HORIZON ? rounded(gap) : null,
      battery,
    };
  };
  return { sample, contacts };
}

function toColumns(samples: readonly Sample[]): Columns {
  const keys = Object.keys(samples[0]) as (keyof Sample)[];
  const columns = keys.map((key) => [key, samples.map((sample) => sample[key])]);
  return Object.fromEntries(columns) as Columns;
}

/** `body_states` gives no sizes, but a robot that is near a body has been told its shape. */
function radiusAt(x: number, y: number, run: RunContext): number {
  for (const robot of run.robots) {
    const { states, count, shapes } = followClearance(robot, run).surroundings;
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      if (states[at + 2] === x && states[at + 3] === y)
        return rounded(shapes.get(states[at + 1])?.radius ?? 0);
    }
  }
  return 0;
}

/** Returns the function that gives the obstacles' paths. One that stands still adds no points. */
function followObstacles(run: RunContext): () => Trace['bodies'] {
  const robots = new Set(run.robots.map(({ name }) => name));
  const paths = new Map<string, { radius: number; x: number[]; y: number[] }>();
  let [due, period] = [0, PERIOD];
  const receive = ({ names, poses }: BodyStates): void => {
    if (run.time < due) return;
    due += period;
    let longest = 0;
    names.forEach((name, i) => {
      if (robots.has(name)) return;
      const { x, y } = poses[i].position;
      const path = paths.get(name) ?? { radius: 0, x: [], y: [] };
      paths.set(name, path);
      path.radius ||= radiusAt(x, y, run);
      if (path.x.at(-1) === rounded(x) && path.y.at(-1) === rounded(y)) return;
      path.x.push(rounded(x));
      longest = Math.max(longest, path.y.push(rounded(y)));
    });
    if (longest < samplesEach(paths.size)) return;
    period *= 2;
    for (const path of paths.values()) [path.x, path.y] = [everyOther(path.x), everyOther(path.y)];
  };
  run.context.subscribe('body_states', 'rayrover_msgs/msg/BodyStates', receive, {
    ...BEST_EFFORT,
    reach: 'nearest',
  });
  return () =>
    [...paths].map(([name, { radius, x, y }]) => ({ name, radius, x: [...x], y: [...y] }));
}

function samplesEach(count: number): number {
  return Math.max(SAMPLES.least, Math.min(SAMPLES.total / count, SAMPLES.most));
}

/** Call it as the scenario begins. The returned function gives the trace up to that moment. */
export function recordTrace(run: RunContext): () => Trace {
  const { robots, world } = run;
  const most = samplesEach(robots.length);
  const followed = robots.map((robot) => followRobot(robot, run, most));
  const bodies = followObstacles(run);
  const sampleAll = (): Sample[] => followed.map(({ sample }) => sample());

  let [rows, ticks, stride] = [[sampleAll()], 0, 1];
  run.context.clock.every(PERIOD, 'report', () => {
    if (++ticks % stride !== 0 || rows.push(sampleAll()) < most) return;
    rows = everyOther(rows);
    stride *= 2;
  });

  return () => {
    const last = sampleAll();
    const all = [...rows.filter((row) => row[0]?.time !== last[0]?.time), last];
    const height = robots.at(0)?.robot.height ?? DEFAULT_HEIGHT;
    return {
      walls: roundedWalls(obstaclesFor(world, { height })),
      robots: robots.map(({ name, robot }, i) => ({
        name,
        radius: rounded(robot.radius),
        ...toColumns(all.map((row) => row[i])),
        contacts: [...followed[i].contacts],
      })),
      bodies: bodies(),
    };
  };
}
