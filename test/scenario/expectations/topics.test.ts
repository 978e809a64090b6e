import { describe, expect, it } from 'vitest';
import { LATCHED } from '../../../src/runtime/transport.js';
import { driving, judge, localiser, passes, worldFile } from './support.js';

describe('battery', () => {
  /** 36 A draws a tenth of 1 Ah in 10 s. */
  const pack = (battery) => ({
    'robot.yaml': JSON.stringify({
      base_controller: {
        pins: { battery: { min_v: 9.9, max_v: 12.6, capacity_ah: 1, ...battery } },
        simulation: { payload_amps: 36 },
      },
    }),
  });
  const standing = { duration: 10, robots: [{ config_file: 'robot.yaml' }] };

  it('judges what is left', async () => {
    const cases = [
      { at_least: 0.35 },
      { at_least: 0.45 },
      { never_below: 0.35 },
      { never_below: 0.45 },
      { charging: true },
      { charging: false },
    ];
    const verdicts = await judge('battery', cases, standing, {
      files: pack({ initial_charge: 0.5 }),
    });
    expect(passes(verdicts)).toEqual([true, false, true, false, false, true]);
    expect(verdicts[0].score.value).toBeCloseTo(40, 0);
    expect(verdicts[3].at).toBeCloseTo(5, -0.5);
  });

  it('is not fooled by a fresh pack', async () => {
    const cases = [{ at_least: 0.5 }, { never_below: 0.001 }];
    const verdicts = await judge('battery', cases, standing, {
      files: pack({ initial_charge: 0.05 }),
    });
    expect(passes(verdicts)).toEqual([false, false]);
    expect(verdicts[0].happened).toMatch(/ran empty/);
  });

  it('sees the robot reach a dock', async () => {
    const docks = [{ name: 'home', pose: [0.68, 0, 0], charger: 'none' }];
    const files = worldFile({ start: [0, 0, 0], walls: [[5, -1, 5, 1]], docks });
    const cases = [
      { charging: true, within: 3 },
      { charging: true, within: 1 },
      { charging: false },
    ];
    const scenario = { world: 'world.yaml', duration: 4, robots: driving({ vx: 0.3 }) };
    const verdicts = await judge('battery', cases, scenario, { files });
    expect(passes(verdicts)).toEqual([true, false, false]);
    expect(verdicts[2].at).toBeCloseTo(0.6 / 0.3, 0);
  });

  it('fails with no reading', async () => {
    const [verdict] = await judge('battery', [{ never_below: 0 }], { duration: 0.5 });
    expect(verdict).toMatchObject({
      passed: false,
      happened: 'no charge was reported on /battery',
    });
  });
});

describe('topic_rate', () => {
  it('reads a steady rate exactly', async () => {
    const cases = [
      { topic: 'scan', at_least: 10, at_most: 10, longest_gap: 0.15 },
      { topic: 'odom', at_least: 51 },
      { topic: 'odom', at_most: 49 },
      { topic: 'scna', at_most: 10 },
    ];
    const verdicts = await judge('topic_rate', cases, { duration: 2.06 });
    expect(passes(verdicts)).toEqual([true, false, false, false]);
    expect(verdicts[1].score.value).toBeCloseTo(50, 6);
    expect(verdicts[3].happened).toBe('nothing publishes it. Did you mean "/scan"?');
  });

  it('notices a late start, a gap and an early end', async () => {
    const attach = (scenarioRun) => {
      let publisher;
      scenarioRun.context.clock.every(0.1, 'sensors', () => {
        const { time } = scenarioRun;
        if (time > 0.85) publisher ??= scenarioRun.context.publisher('beat', 'acme_msgs/msg/Beat');
        if ((time > 0.95 && time < 3.05) || (time > 4.45 && time < 6.05)) publisher.publish({});
      });
    };
    const cases = [
      { at_least: 10, from: 1, until: 3 },
      { at_least: 10, until: 3 },
      { at_least: 10, from: 5 },
      { longest_gap: 1.2, until: 6 },
      { longest_gap: 1.6, until: 6 },
      { longest_gap: 1.6 },
      { at_most: 10, from: 7 },
    ].map((one) => ({ topic: 'beat', ...one }));
    const verdicts = await judge('topic_rate', cases, { duration: 8 }, { attach });
    expect(passes(verdicts)).toEqual([true, false, false, false, true, false, false]);
    expect(verdicts[3]).toMatchObject({ at: 3, score: { value: 1.5 } });
  });
});

describe('localisation_error', () => {
  const START = [-2, 1, 0.5];
  const scenario = { duration: 6, robots: driving({ vx: 0.3 }, { start: START }) };
  const errors = (cases, poseAt, rest) =>
    judge('localisation_error', cases, { ...scenario, ...rest }, { attach: localiser(poseAt) });

  it('measures a known offset, after the settling time', async () => {
    const cases = [{ at_most: 0.05, from: 3 }, { at_most: 0.4 }, { rms: 0.4 }, { rms: 0.2 }];
    const verdicts = await errors(cases, (time) => (time < 2 ? [-1.7, 1.4, 0.5] : START));
    expect(passes(verdicts)).toEqual([true, false, true, false]);
    expect(verdicts[1].score.value).toBeCloseTo(0.5, 1);
    expect(verdicts[2].score.value).toBeCloseTo(0.5 * Math.sqrt(2.4 / 5.9), 1);
  });

  it('takes a map frame that begins at the start', async () => {
    const cases = [
      { at_most: 0.05, origin: 'start' },
      { at_most: 0.05, origin: START },
      { at_most: 0.05 },
      { yaw_at_most: 0.4 },
      { yaw_at_most: 0.6 },
    ];
    expect(passes(await errors(cases, () => [0, 0, 0]))).toEqual([true, true, false, false, true]);
  });

  it('compares at the stamp, however late a transform comes', async () => {
    const robot = { base_controller: { simulation: { transport_delay_ms: 400 } } };
    const robots = driving({ vx: 0.3 }, { config_file: 'robot.yaml' });
    const files = { 'robot.yaml': JSON.stringify(robot) };
    const cases = [
      { frame: 'odom', at_most: 0.03 },
      { frame: 'odom', at_most: 0.03, longest_gap: 0.2, from: 1 },
    ];
    const verdicts = await judge('localisation_error', cases, { duration: 3, robots }, { files });
    expect(passes(verdicts)).toEqual([true, false]);
  });

  it('gives the drift of wheels that spin against a wall', async () => {
    const cases = [
      { frame: 'odom', at_most: 0.05, until: 5 },
      { frame: 'odom', at_most: 0.05 },
    ];
    const verdicts = await judge('localisation_error', cases, {
      duration: 9,
      robots: driving({ vx: 0.3 }),
    });
    expect(passes(verdicts)).toEqual([true, false]);
    expect(verdicts[1].score.value).toBeCloseTo(9 * 0.3 - 1.8, 0);
  });

  it.each([1, 6])('fails in %d s with no localiser', async (duration) => {
    const [verdict] = await errors([{ at_most: 100 }], () => undefined, { duration });
    expect(verdict.passed).toBe(false);
    expect(verdict.happened).toBe(
      'nothing published map → base_link on /tf: the frames end at odom',
    );
  });

  it('fails when the localiser dies', async () => {
    const [verdict] = await errors([{ at_most: 100 }], (time) => (time <= 1 ? START : undefined));
    expect(verdict).toMatchObject({
      passed: false,
      happened: 'map → base_link was not renewed after 1.5 s',
    });
  });

  it.each([false, true])('keeps the robots of a fleet apart, with shared_tf %s', async (shared) => {
    const robots = [
      ...driving({ vx: 0.3 }, { name: 'a', start: START }),
      { name: 'b', start: [0, -2, 0] },
    ];
    const rest = { robots, duration: 3, launch: { shared_tf: shared } };
    const verdicts = await errors([{ at_most: 0.05 }], () => START, rest);
    expect(passes(verdicts)).toEqual([true, false]);
  });
});

describe('map_matches', () => {
  const START = [-2, 1, 0.7];
  const scenario = { duration: 0.2, robots: [{ start: START }] };
  const STEP = 0.05;
  const SIDE = 360;

  /** The `wall` world, from its dimensions. */
  function wallWorld(x, y) {
    const [outX, outY] = [Math.abs(x) - 5, Math.abs(y) - 3];
    if (Math.max(outX, outY) > 0.03) return -1;
    const isWall = Math.max(outX, outY) > -0.03 || (Math.abs(x - 2) < 0.03 && Math.abs(y) < 1.5);
    return isWall ? 100 : 0;
  }

  /** Publishes a map whose frame lies at `frame`, drawn by a function of the world's x and y. */
  const mapper =
    (draw, [frameX, frameY, yaw] = START) =>
    ({ context }) => {
      const corner = (-SIDE * STEP) / 2;
      const data = Int8Array.from({ length: SIDE * SIDE }, (_, cell) => {
        const [u, v] = [cell % SIDE, Math.floor(cell / SIDE)].map(
          (at) => corner + (at + 0.5) * STEP,
        );
        const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
        return draw(frameX + cos * u - sin * v, frameY + sin * u + cos * v);
      });
      const origin = {
        position: { x: corner, y: corner, z: 0 },
        orientation: { x: 0, y: 0, z: 0, w: 1 },
      };
      const info = { resolution: STEP, width: SIDE, height: SIDE, origin };
      context.publisher('map', 'nav_msgs/msg/OccupancyGrid', LATCHED).publish({ info, data });
    };
  const score = (cases, attach) => judge('map_matches', cases, scenario, { attach });

  it('passes a true map, in the frame that it was made in', async () => {
    const cases = [{ accuracy: 1, coverage: 0.99 }, { origin: 'world' }];
    expect(passes(await score(cases, mapper(wallWorld)))).toEqual([true, false]);
    expect(passes(await score(cases, mapper(wallWorld, [0, 0, 0])))).toEqual([false, true]);
  });

  it('measures half a map', async () => {
    const half = mapper((x, y) => (x < 0 ? wallWorld(x, y) : -1));
    expect(passes(await score([{ coverage: 0.48 }, { coverage: 0.52 }], half))).toEqual([
      true,
      false,
    ]);
  });

  it('measures a wall that is not there', async () => {
    // 5 m of it, beside 35 m of true ones.
    const haunted = mapper((x, y) =>
      Math.abs(x + 3) < 0.03 && Math.abs(y) < 2.5 ? 100 : wallWorld(x, y),
    );
    const verdicts = await score([{ accuracy: 0.86 }, { accuracy: 0.89 }], haunted);
    expect(passes(verdicts)).toEqual([true, false]);
    expect(verdicts[1].place.x).toBeCloseTo(-3, 1);
  });

  it('fails with no map, or an empty one', async () => {
    const lenient = [{ accuracy: 0, coverage: 0 }];
    const verdicts = [
      ...(await score(lenient)),
      ...(await score(
        lenient,
        mapper(() => 0),
      )),
    ];
    expect(verdicts).toMatchObject([
      { passed: false, happened: 'no map came on /map' },
      { passed: false, happened: 'the last map has no occupied cell' },
    ]);
  });
});
