import { describe, expect, it } from 'vitest';
import {
  checkGains,
  closedLoop,
  fitPlant,
  judgeResponse,
  suggestGains,
} from '../../src/drive/pid-tuning.js';
import { robotWith, TICK } from './robots.js';

const curve = (speedAt) => Array.from({ length: 500 }, (_, tick) => speedAt(tick * TICK));

describe('judging a response', () => {
  it('settles a first-order lag after ln 50 time constants', () => {
    const response = judgeResponse(
      curve((t) => 2 * (1 - Math.exp(-t / 0.5))),
      2,
    );
    expect(response).toMatchObject({ overshoot: 0, crossings: 0 });
    expect(response.settlingTime).toBeCloseTo(0.5 * Math.log(50), 1);
  });

  it("finds a damped oscillator's overshoot and swings", () => {
    const damping = 0.3;
    const damped = Math.sqrt(1 - damping ** 2);
    const speeds = curve(
      (t) =>
        1 - (Math.exp(-damping * 4 * t) / damped) * Math.sin(damped * 4 * t + Math.acos(damping)),
    );
    // The peaks are +37 %, -14 %, +5.2 %, -1.9 %, +0.7 % and -0.3 %.
    const { overshoot, crossings } = judgeResponse(speeds, 1);
    expect(overshoot).toBeCloseTo(Math.exp((-Math.PI * damping) / damped), 3);
    expect(crossings).toBe(2);
  });

  it('does not call a lasting swing settled because it ends on the setpoint', () => {
    const speeds = curve((t) => 1 + 0.1 * Math.sin(2 * Math.PI * t));
    expect(judgeResponse(speeds, 1).settlingTime).toBe(Infinity);
  });
});

it.each([
  [{ kp: 1, ki: 0.5, kd: 0.1 }, '0.0723 0.1925 0.2590 0.2601'],
  [{ kp: 0.6, ki: 0.8, kd: 0.5 }, '0.0987 0.2523 0.2662 0.2814'],
])("follows linorobot2's closed loop of four wheels with %o", (pid, figures) => {
  const { speeds, overshoot } = closedLoop(robotWith({ base_type: '4wd', pid }), 0.25);
  const actual = [speeds[10], speeds[25], speeds[50], 0.25 * (1 + overshoot)];
  // Its figures are of the front wheels, which meet the pack's load a little before the rear ones.
  figures.split(' ').forEach((figure, i) => expect(actual[i]).toBeCloseTo(Number(figure), 3));
});

it('fits the plant to the step test, which reaches 81.9 of 127.4 rpm in 0.2 s', () => {
  const { gain, timeConstant } = fitPlant(robotWith());
  expect(gain * 1023).toBeCloseTo(127.443, 3);
  expect(timeConstant).toBeCloseTo(0.2);
});

it('tunes for a measured step, and gets the lag that lambda tuning promises', () => {
  // 60 rpm on wheels of 0.1 m, with a time constant of 0.5 s.
  const measured = { peakSpeed: Math.PI / 10, riseTime: 0.5 * Math.LN10 };
  const { gains, responses } = suggestGains(robotWith(), measured)!;
  expect(gains).toEqual({ kp: expect.closeTo(1023 / 60, 0), ki: 0.682, kd: 0 });
  expect(responses[0].settlingTime).toBeCloseTo(0.5 * Math.log(50), 0);
});

it.each([0.5, 3.5, 15])('suggests calm gains that settle sooner at %d kg', (robot_mass) => {
  const robot = robotWith({}, { robot_mass });
  const own = checkGains(robot, robot.pid).responses;
  suggestGains(robot)!.responses.forEach(({ overshoot, settlingTime }, i) => {
    expect(overshoot).toBeLessThanOrEqual(0.02);
    expect(settlingTime).toBeLessThan(own[i].settlingTime);
  });
});

it('shows that a loop without an integral never arrives', () => {
  const { responses } = checkGains(robotWith(), { kp: 5, ki: 0, kd: 0 });
  expect(responses.map(({ settlingTime }) => settlingTime)).toEqual([Infinity, Infinity]);
});
