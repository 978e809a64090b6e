// A robot on a stand, as the firmware's test tool finds it. It is for a walk-through, so its wheels
// only lag behind their duty, and its sensors have no noise.
import { requireMotor } from '../../formats/robot/require-motor.js';
import type { RobotModel } from '../../model/robot.js';

export const MICROTESLA = 1e-6;
const USUAL_COUNTS_PER_REV = 4000;
const GRAVITY = 9.81;
/** µT: northwards, and upwards. */
const EARTH_FIELD = [20, -45];
/** Seconds. */
const WHEEL_LAG = 0.08;
/** Rad/s of a robot that is being turned over by hand: about its own z, and about the room's x. */
const TUMBLE = [3.1, 1.3];

export interface BenchRobot {
  readonly wheels: number;
  readonly noLoadRpm: number;
  readonly breakawayDuty: number;
  readonly countsPerRev: number;
  readonly hasImu: boolean;
  /** µT. Undefined with no magnetometer. */
  readonly hardIron: readonly number[] | undefined;
  readonly volts: number | undefined;
}

export class Bench {
  /** Of each of four motors, from -1 to 1. */
  readonly duty = [0, 0, 0, 0];
  /** The parts that are wired the wrong way round, such as `motor1` and `encoder2`. */
  readonly reversed = new Set<string>();
  /** Each wheel's true speed, forward positive. */
  readonly rpm = [0, 0, 0, 0];
  /** Whether somebody is turning the robot over. */
  tumbling = false;
  readonly #turns = [0, 0, 0, 0];
  #tumbled = 0;

  constructor(readonly robot: BenchRobot) {}

  get measuredRpm(): number[] {
    return this.rpm.map((rpm, i) => rpm * this.#sign('encoder', i));
  }

  get counts(): number[] {
    return this.#turns.map((turns, i) =>
      Math.round(turns * this.robot.countsPerRev * this.#sign('encoder', i)),
    );
  }

  get sensors(): { acc?: number[]; gyr?: number[]; mag_ut?: number[]; bat?: number } {
    const { hasImu, hardIron, volts } = this.robot;
    const [yaw, roll] = TUMBLE.map((rate) => rate * this.#tumbled);
    const inBody = (x: number, north: number, up: number): number[] => {
      const y = north * Math.cos(roll) + up * Math.sin(roll);
      const z = up * Math.cos(roll) - north * Math.sin(roll);
      return [x * Math.cos(yaw) + y * Math.sin(yaw), y * Math.cos(yaw) - x * Math.sin(yaw), z];
    };
    const [spin, tip] = this.tumbling ? TUMBLE : [0, 0];
    return {
      ...(hasImu && { acc: inBody(0, 0, GRAVITY), gyr: inBody(tip, 0, 0).with(2, spin) }),
      mag_ut:
        hardIron &&
        inBody(0, EARTH_FIELD[0], EARTH_FIELD[1]).map((value, i) => value + hardIron[i]),
      bat: volts,
    };
  }

  step(dt: number): void {
    const { wheels, noLoadRpm, breakawayDuty } = this.robot;
    if (this.tumbling) this.#tumbled += dt;
    for (let i = 0; i < wheels; i++) {
      const duty = Math.abs(this.duty[i]) >= breakawayDuty ? this.duty[i] : 0;
      const target = duty * noLoadRpm * this.#sign('motor', i);
      this.rpm[i] = target + (this.rpm[i] - target) * Math.exp(-dt / WHEEL_LAG);
      this.#turns[i] += (this.rpm[i] * dt) / 60;
    }
  }

  #sign(part: 'motor' | 'encoder', index: number): number {
    return this.reversed.has(`${part}${index + 1}`) ? -1 : 1;
  }
}

/** Puts a robot on the stand, for the test tool. */
export function createBench(robot: RobotModel): Bench {
  const { geometry, motor, wheelErrors, has, magnetometer, battery } = requireMotor(robot);
  const { hardIron, calibration } = magnetometer;
  return new Bench({
    wheels: geometry.wheels.length,
    noLoadRpm: motor.noLoadRpm,
    breakawayDuty: motor.breakawayDuty,
    countsPerRev: wheelErrors.encoderTicks || USUAL_COUNTS_PER_REV,
    hasImu: has.imu,
    hardIron: has.magnetometer
      ? hardIron.map((tesla, i) => (tesla - calibration[i]) / MICROTESLA)
      : undefined,
    volts: has.battery ? battery.fullVoltage : undefined,
  });
}
