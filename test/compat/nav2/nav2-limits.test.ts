import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { derivedLimits, nav2Limits } from '../../../src/compat/nav2/nav2-limits.js';
import { hasSamples, samplePath } from '../../support/files.js';
import { robotWith } from '../../drive/robots.js';

it("gives a mecanum base Nav2's parameters, sideways too", () => {
  expect(nav2Limits(loadRobot('mecanum'))).toEqual({
    velocity_smoother: {
      max_velocity: [0.29, 0.23, 0.69],
      min_velocity: [-0.29, -0.23, -0.69],
      max_accel: [0.8, 0.8, 0.87],
      max_decel: [-0.8, -0.8, -0.87],
    },
    controller_server: {
      'FollowPath.desired_linear_vel': 0.24,
      'FollowPath.rotate_to_heading_angular_vel': 0.57,
      'FollowPath.max_angular_accel': 0.87,
    },
    behavior_server: {
      max_rotational_vel: 0.46,
      min_rotational_vel: 0.23,
      rotational_acc_lim: 1.74,
    },
  });
});

it.skipIf(!hasSamples).each(['xrp', 'makerspet_mini'])('equals what %s holds', (name) => {
  const robot = loadRobot(samplePath('robots', `${name}_config.yaml`));
  for (const [node, values] of Object.entries(nav2Limits(robot))) {
    for (const [key, value] of Object.entries(values)) {
      expect(robot.yaml.value).toHaveProperty(`nav2.${node}.ros__parameters.${key}`, value);
    }
  }
});

it('caps only the turn to a heading', () => {
  const limits = nav2Limits(robotWith({ heading_turn_max_vel: '0.6' }));
  expect(limits.controller_server['FollowPath.rotate_to_heading_angular_vel']).toBe(0.6);
  expect(limits.velocity_smoother.min_velocity).toEqual([-0.3, 0, -1.2]);
});

it('goes by a measured step', () => {
  // 0.45 × 0.5 m/s; 0.31 × 0.9 × 0.5 / 0.6 m/s²; 0.5 of 0.733 m/s.
  expect(derivedLimits(robotWith({ step_response: { max_vel: 0.5, t_to_90: 0.6 } }))).toMatchObject(
    { linear: 0.23, angular: 1.2, linearAcceleration: 0.23, maxRpmRatio: 0.68 },
  );
});

it('never derives limits beyond their own ratio, whatever was measured', () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const property = fc.property(between(0.05, 3), between(0.1, 0.8), (max_vel, track) => {
    const step_response = { max_vel, t_to_90: 0.3 };
    const limits = derivedLimits(robotWith({ step_response, lr_wheels_distance: track }));
    const rpm = (60 * (limits.linear + (limits.angular * track) / 2)) / (Math.PI * 0.1);
    expect(rpm).toBeLessThanOrEqual(140 * limits.maxRpmRatio + 1e-6);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

it.each([
  [{ step_response: { max_vel: 0.5 } }, /"kinematics.step_response.t_to_90" is missing/],
  [{ step_response: { max_vel: 0, t_to_90: 1 } }, /max_vel" must be a number from/],
  [{ auto_pid: 'maybe' }, /must be true or false/],
  [{ max_rpm: 1 }, /barely moves/],
])('refuses %o', (kinematics, message) => {
  expect(() => nav2Limits(robotWith(kinematics))).toThrow(message);
});
