import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { judgeSensors, judgeWheel } from '../../../src/hardware/board/checklist.js';
import { fitHardIron } from '../../../src/hardware/board/hard-iron.js';
import { Bench } from '../../../src/hardware/sim-mcu/bench.js';
import { SimFirmware } from '../../../src/hardware/sim-mcu/firmware.js';

const EXPECTED = {
  has: { imu: true, magnetometer: false, battery: true },
  voltage: [9.9, 12.6],
  noLoadRpm: 140,
  isInverted: (part) => part === 'encoder1',
};
const fixes = (steps) => steps.flatMap(({ fix }) => fix ?? []).join('\n');

describe('the checklist', () => {
  it.each([
    ['forward', [50, 0], /^$/],
    ['backward', [-50, 0], /^Set base_controller.pins.motor1.invert to true[^\n]*$/],
    ['forward', [-50, 0], /^Set base_controller.pins.encoder1.invert to false[^\n]*$/],
    ['backward', [50, 0], /motor1.invert to true.*\n.*encoder1.invert to false/],
    ['forward', [0, 50], /Swap .*encoder1 and .*encoder2/],
    ['forward', [0, 0], /both its lines/],
    ['forward', [200, 0], /counts_per_rev/],
    ['none', [0, 0], /ramp 1/],
    ['other', [0, 50], /Swap the plugs/],
  ])('names the fix for a wheel that turns %s at %j rpm', (seen, rpm, fix) => {
    expect(fixes(judgeWheel(1, seen, rpm, EXPECTED))).toMatch(fix);
  });

  it.each([
    [{ acc: [0, 0, -9.7], gyr: [0, 0, 0.01], bat: 11.1 }, []],
    [{ acc: [0, 0, 1], mag_ut: [0, 0, 0], bat: 1.1 }, ['imu', 'magnetometer', 'battery']],
    [{ bat: null }, ['imu', 'battery']],
  ])('judges the sensors %j', (reading, failed) => {
    const steps = judgeSensors([reading], EXPECTED);
    expect(steps.filter(({ passed }) => !passed).map(({ name }) => name)).toEqual(failed);
  });
});

describe('the hard-iron fit', () => {
  const turn = (share, offset, tilt) =>
    Array.from({ length: 200 }, (_, i) => {
      const [yaw, pitch] = [(share * 2 * Math.PI * i) / 200, tilt ? Math.sin(1.7 * i) * 1.4 : -1.1];
      const field = [
        Math.cos(yaw) * Math.cos(pitch),
        Math.sin(yaw) * Math.cos(pitch),
        Math.sin(pitch),
      ];
      return field.map((value, axis) => 48 * value + offset[axis] + 0.5 * Math.sin(i * i + axis));
    });

  it('finds any offset through noise, and leaves z out after a level turn', () => {
    const offset = fc.array(fc.integer({ min: -300, max: 300 }), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(offset, fc.boolean(), (truth, tilt) => {
        const expected = truth.slice(0, tilt ? 3 : 2).map((value) => expect.closeTo(value, 0));
        expect(fitHardIron(turn(1, truth, tilt)).offset).toEqual(expected);
      }),
      { seed: 3, numRuns: 30 },
    );
  });

  it.each([
    [[], /0 magnetometer readings/],
    [turn(0, [5, 5, 5]), /not turned far enough/],
    [turn(0.3, [5, 5, 5]), /not turned far enough/],
    [turn(1, [0, 0, 0]).map(([x, y, z]) => [2 * x, y, z]), /no constant offset/],
  ])('refuses poor readings (%#)', (readings, message) => {
    expect(() => fitHardIron(readings)).toThrow(message);
  });
});

describe("the Sim MCU's shell", () => {
  function boot() {
    const bench = new Bench({
      wheels: 2,
      noLoadRpm: 140,
      breakawayDuty: 0.12,
      countsPerRev: 100,
      hasImu: true,
    });
    const board = { bench, said: '' };
    const send = (bytes) => (board.said += Buffer.from(bytes).toString('latin1'));
    const client = {
      transport: 'serial',
      node: 'a',
      domain: 0,
      publications: [],
      subscriptions: [],
      send,
    };
    board.firmware = new SimFirmware({ client, bench, bootSeconds: 3 });
    board.type = (text, seconds = 0) => {
      if (text) board.firmware.receive(Buffer.from(text));
      for (let i = 0; i < seconds * 50; i++) board.firmware.step(0.02);
    };
    return board;
  }

  it('opens only during the boot', () => {
    const board = boot();
    board.type('', 3.1);
    board.type('tool\r\n');
    expect(board.firmware.state).toBe('waiting');
    board.firmware.reset();
    board.type('tool\r\n', 10);
    expect(board.firmware.state).toBe('in the test tool');
  });

  it('stops a motor 3 s after the last keep-alive', () => {
    const { type, bench } = boot();
    type('tool\r\n');
    type('\0motor 2 -50 60\r\n', 2.9);
    expect(bench.rpm.map(Math.round)).toEqual([0, -70, 0, 0]);
    type('', 0.2);
    expect(bench.duty).toEqual([0, 0, 0, 0]);
  });

  it.each([
    ['ramp 1', /FWD: starts at 12 %.*REV: starts at 12 %/s],
    ['motors 50', /MOTOR 1 FWD.*MOTOR 2 FWD.*MOTOR 1 REV.*MOTOR 2 REV {2}RPM +-?0.0 +-70.0/s],
    ['acc 300 100', /ACC -100 % {2}RPM +-13\d/],
    ['i2c', /0x68/],
    ['adc', /linear/],
  ])('runs %s to its end', (line, output) => {
    const board = boot();
    board.type('tool\r\n');
    board.type(`${line}\r\n`, 40);
    expect(board.said).toMatch(output);
    expect(board.said).toContain(`done: ${line}\r\ntool> `);
  });
});
