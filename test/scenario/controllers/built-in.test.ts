import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { driveWith } from './support.js';

const offBy = ({ end }, x, y) => Math.hypot(end.x - x, end.y - y);
const world = (rest) => ({
  world: 'world.yaml',
  files: { 'world.yaml': JSON.stringify({ rayrover_world: 1, map: 'wall', ...rest }) },
});
const CRATE = world({
  obstacles: [{ name: 'crate', type: 'box', size: [0.5, 0.5, 1], at: [-1.5, 0, 0] }],
});
const BACKWARDS = { start: [0, 0, Math.PI] };

describe('constant, sine and braitenberg', () => {
  it.each([20, 0.5])('drives a circle of radius v / w at %s Hz, for its duration', async (rate) => {
    const result = await driveWith({ type: 'constant', vx: 0.25, wz: 0.5, rate, duration: 16 });
    expect(result.sim_seconds).toBeGreaterThan(16);
    expect(result.sim_seconds).toBeLessThan(17);
    expect(Math.max(...result.path.y)).toBeCloseTo(1, 1);
    expect(Math.max(...result.path.x)).toBeCloseTo(0.5, 1);
  });

  it('is heard by a base that insists on TwistStamped', async () => {
    const files = {
      'robot.yaml': 'robot: { name: s }\nbase_controller: { stamped_cmd_vel: true }',
    };
    const robot = { config_file: 'robot.yaml' };
    const { end } = await driveWith({ type: 'constant', vx: 0.2, duration: 5 }, { robot, files });
    expect(end.x).toBeGreaterThan(0.85);
  });

  it('swings its heading by amplitude x period / pi', async () => {
    const { path } = await driveWith('Sine', { duration: 8 });
    expect(Math.max(...path.yaw)).toBeCloseTo((0.5 * 4) / Math.PI, 1);
  });

  it('wanders through rooms without touching or sticking', async () => {
    const wander = fc.asyncProperty(
      fc.nat(1000),
      fc.integer({ min: -3, max: 3 }),
      async (seed, yaw) => {
        const robot = { start: [0, 0, yaw] };
        const { passed, path } = await driveWith('braitenberg', { world: 'rooms', seed, robot });
        expect(passed).toBe(true);
        const late = path.speed.slice(path.speed.length / 2);
        expect(late.reduce((sum, speed) => sum + speed) / late.length).toBeGreaterThan(0.1);
      },
    );
    await fc.assert(wander, { seed: 1, numRuns: 6 });
  });
});

describe('waypoints', () => {
  it('stops at any pose, on any base', async () => {
    const tenths = (min, max) => fc.integer({ min, max }).map((value) => value / 10);
    const pose = fc.tuple(tenths(-40, 12), tenths(-22, 22), tenths(-30, 30));
    const arrives = fc.asyncProperty(
      pose,
      fc.constantFrom('2wd', '4wd', 'mecanum'),
      async (goal, config_file) => {
        const result = await driveWith(
          { type: 'waypoints', points: [goal] },
          { robot: { config_file } },
        );
        expect(offBy(result, goal[0], goal[1])).toBeLessThan(0.04);
        expect(Math.abs(result.end.yaw - goal[2])).toBeLessThan(0.08);
        expect(result.sim_seconds).toBeLessThan(30);
      },
    );
    await fc.assert(arrives, { seed: 1, numRuns: 12 });
  });

  it('goes round as many laps as asked', async () => {
    const { path } = await driveWith({
      type: 'waypoints',
      points: [
        [1, 0],
        [0, 0],
      ],
      laps: 3,
    });
    expect(path.x.filter((x, i) => x > 0.5 && path.x[i - 1] <= 0.5)).toHaveLength(3);
  });

  it('strafes without turning', async () => {
    const controller = { type: 'waypoints', points: [[0, 2]], strafe: true };
    const result = await driveWith(controller, { robot: { config_file: 'mecanum' } });
    expect(offBy(result, 0, 2)).toBeLessThan(0.04);
    expect(Math.max(...result.path.yaw.map(Math.abs))).toBeLessThan(0.1);
  });

  it('falls short by the slip when it goes by odometry, from wherever it starts', async () => {
    const scenario = {
      robot: { start: [-1, -1, Math.PI / 2] },
      timeline: [{ fault: { type: 'wheel_slip', slip: 0.25 } }],
    };
    const controller = { type: 'waypoints', points: [[-1, 1]] };
    expect(offBy(await driveWith(controller, scenario), -1, 1)).toBeLessThan(0.04);
    expect(
      offBy(await driveWith({ ...controller, by: 'odometry' }, scenario), -1, 0.5),
    ).toBeLessThan(0.08);
  });

  it('steers round a crate, waits before it, or runs into it', async () => {
    const past = (avoid) =>
      driveWith(
        { type: 'waypoints', points: [[-3, 0]], avoid },
        { ...CRATE, robot: BACKWARDS, duration: 25 },
      );
    const [steered, waited, blind] = [await past('steer'), await past('wait'), await past('none')];
    expect([steered.passed, waited.passed, blind.passed]).toEqual([true, true, false]);
    expect(offBy(steered, -3, 0)).toBeLessThan(0.04);
    // The crate's face, the robot's radius and the gap.
    expect(waited.end.x).toBeCloseTo(-1.25 + 0.2 + 0.15, 1);
  });

  it('gets eight robots through one spot', async () => {
    const robots = Array.from({ length: 8 }, (_, i) => {
      const angle = (i * Math.PI) / 4;
      const onRing = (radius) => [-1.7 + radius * Math.cos(angle), radius * Math.sin(angle)];
      const controller = { type: 'waypoints', points: [onRing(-2.3)] };
      return { name: `r${i}`, start: [...onRing(2.3), angle - Math.PI], controller };
    });
    const arrivals = robots.map(({ name, controller }) => ({
      robot: name,
      reaches: { pose: controller.points[0] },
    }));
    const { verdicts } = await driveWith(undefined, {
      robots,
      duration: 90,
      expect: [...arrivals, { no_contact: true }],
    });
    expect(verdicts.map(({ passed }) => passed)).toEqual(Array(16).fill(true));
  });

  it('parks on a dock that is 3 cm from a wall', async () => {
    const docks = [{ name: 'home', pose: [-1, 2.77, Math.PI / 2] }];
    const result = await driveWith({ type: 'waypoints', dock: 'home' }, world({ docks }));
    expect(result.passed).toBe(true);
    expect(offBy(result, -1, 2.77)).toBeLessThan(0.025);
    expect(result.end.yaw).toBeCloseTo(Math.PI / 2, 1);
  });

  it('stays off the dock while the battery is above the level', async () => {
    const controller = { type: 'waypoints', points: [[1, 0]], dock: { name: 'home', below: 0.2 } };
    const docks = [{ name: 'home', pose: [-2, 0, 3] }];
    const at = (initial_charge) =>
      driveWith(controller, { ...world({ docks }), launch: { initial_charge }, duration: 30 });
    expect(offBy(await at(0.5), 1, 0)).toBeLessThan(0.04);
    expect(offBy(await at(0.1), -2, 0)).toBeLessThan(0.04);
  });
});

it.each([
  ['wayponts', /must be one of constant, sine, braitenberg, waypoints, .*module, program, tcp/],
  ['waypoints', /scenario.yaml:\d+: .* has nowhere to go/],
  [{ type: 'constant', vz: 1 }, /neither dive nor fly/],
  [{ type: 'sine', period: 0 }, /must be more than 0/],
  [
    { type: 'waypoints', points: [[1, 0]], laps: 'lots' },
    /must be a count of at least 1, or "forever"/,
  ],
  [{ type: 'waypoints', points: [[1, 0]], strafe: true }, /cannot strafe/],
  [{ type: 'waypoints', dock: 'home' }, /no dock "home"/],
  [
    { type: 'program', command: 'python3 drive.py' },
    /must be a list of the program and its arguments/,
  ],
  [{ type: 'program', command: ['./absent'] }, /"\.\/absent" could not be started/],
  [{ type: 'module', file: 'absent.ts' }, /absent\.ts/],
])('refuses %j as bad input', async (controller, message) => {
  await expect(driveWith(controller)).rejects.toMatchObject({
    exitStatus: 2,
    message: expect.stringMatching(message),
  });
});
