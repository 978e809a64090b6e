import { vi } from 'vitest';
import { EXPECTATIONS } from '../../../src/scenario/expectations/index.js';
import { run } from '../support.js';

/** A robot that holds a velocity. In the `wall` world, a wall stands across x = 2. */
export function driving(velocity, rest = {}) {
  return [{ controller: { type: 'constant', ...velocity }, ...rest }];
}

export const worldFile = (content) => ({
  'world.yaml': JSON.stringify({ rayrover_world: 1, ...content }),
});

/**
 * Runs a scenario to its end, and resolves to its result.
 * @param attach Is given the run and its first robot before time starts, to play the user's stack.
 */
export async function play(scenario, { attach, ...options } = {}) {
  const { watch } = EXPECTATIONS.no_contact;
  const spy = vi.spyOn(EXPECTATIONS.no_contact, 'watch');
  spy.mockImplementationOnce((settings, robot, scenarioRun) => {
    attach?.(scenarioRun, robot);
    return watch(settings, robot, scenarioRun);
  });
  try {
    const expect = [{ no_contact: true }, ...(scenario.expect ?? [])];
    const result = await run({ run_to_end: true, ...scenario, expect }, options);
    if (result.error) throw new Error(result.error);
    return { ...result, verdicts: result.verdicts.slice(scenario.robots?.length ?? 1) };
  } finally {
    spy.mockRestore();
  }
}

/** Judges several settings of one kind in a single run. */
export async function judge(kind, cases, scenario, options) {
  const expect = cases.map((settings) => ({ [kind]: settings }));
  return (await play({ ...scenario, expect }, options)).verdicts;
}

export const passes = (verdicts) => verdicts.map(({ passed }) => passed);

/** Publishes map → odom at 10 Hz and half a second ahead, as AMCL does, while `poseAt` gives one. */
export function localiser(poseAt) {
  return (scenarioRun, robot) => {
    const { context } = scenarioRun;
    const publisher = context.publisher(robot.topic('/tf'), 'tf2_msgs/msg/TFMessage');
    context.clock.every(0.1, 'sensors', () => {
      const pose = poseAt(scenarioRun.time);
      if (!pose) return;
      const [x, y, yaw] = pose;
      const header = { frame_id: 'map', stamp: { sec: 0, nanosec: 0 } };
      context.clock.stamp(header.stamp, 0.5e9);
      const rotation = { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
      const transform = { translation: { x, y, z: 0 }, rotation };
      publisher.publish({
        transforms: [{ header, child_frame_id: `${robot.framePrefix}odom`, transform }],
      });
    });
  };
}
