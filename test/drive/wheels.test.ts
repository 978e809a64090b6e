import { describe, expect, it } from 'vitest';
import { GearMotors } from '../../src/drive/gear-motors.js';
import { WheelPid } from '../../src/drive/wheel-pid.js';
import { robotWith, TICK } from './robots.js';

const all = (value) => new Float64Array(4).fill(value);

describe('WheelPid', () => {
  function controller(settings) {
    const pid = new WheelPid({ kp: 0, ki: 0, kd: 0, maxPwm: 1000, deadZone: 0, ...settings });
    const duties = all(0);
    return (target, measured) => {
      pid.update(all(target), all(measured), duties);
      return duties[0];
    };
  }

  it('does not wind up beyond full duty', () => {
    const duty = controller({ ki: 2 });
    for (let tick = 0; tick < 100; tick++) duty(100, 0);
    expect(duty(100, 150)).toBeCloseTo(0.9, 12);
  });

  it('forgets its sum once a wheel told to stop has stopped', () => {
    const duty = controller({ ki: 1, kd: 1 });
    duty(100, 0);
    expect(duty(0, 0.4)).toBeCloseTo(0, 12);
  });

  it('skips the dead zone when driving, and not when braking', () => {
    const duty = controller({ kp: 1, deadZone: 200 });
    expect(duty(100, 0)).toBeCloseTo(0.28, 12);
    expect(duty(-100, 0)).toBeCloseTo(-0.28, 12);
    expect(duty(100, 200)).toBeCloseTo(-0.1, 12);
  });
});

describe('GearMotors', () => {
  function hold(motors, duty) {
    for (let tick = 0; tick < 200; tick++) motors.step(all(duty), TICK);
    return motors.rpm[0];
  }

  it('needs more duty to start than to keep turning', () => {
    const motors = new GearMotors(robotWith({}, { stall_duty: 0.1, breakaway_duty: 0.3 }));
    expect(hold(motors, 0.2)).toBe(0);
    hold(motors, 0.35);
    expect(hold(motors, 0.2)).toBeGreaterThan(20);
    expect(hold(motors, 0.09)).toBe(0);
  });

  it('draws the stall current from rest, or as much as the limiter allows', () => {
    const currents = [0, 1].map((limit) => {
      const simulation = { driver_current_limit: limit, battery_sag_tau_ms: 0 };
      const motors = new GearMotors(robotWith({}, simulation));
      motors.step(all(1), TICK);
      return motors.current;
    });
    expect(currents).toEqual([10, 4]);
  });
});
