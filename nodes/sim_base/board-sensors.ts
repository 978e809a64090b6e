// The sensors on a robot's own board: the IMU, the magnetometer and the barometer.
import type { Robot } from '../../src/model/robot.js';
import { blankHeader, blankTime, diagonal } from '../../src/runtime/blank-messages.js';
import { SECOND } from '../../src/runtime/clock.js';
import { Barometer } from '../../src/sensors/barometer.js';
import { type BodyMotion, Imu } from '../../src/sensors/imu.js';
import { Magnetometer } from '../../src/sensors/magnetometer.js';
import { baseFrames } from '../../src/ros/parameters/common.js';
import type { ActiveFaults } from '../../src/sim/faults/active-faults.js';
import { biasImu } from '../../src/sim/faults/effects.js';
import type { Traffic } from '../../src/ros/topics/traffic.js';
import { boardQos, isFirmware } from '../../src/ros/parameters/profiles.js';
import { type Outlet, type Output, output, runAll } from './output.js';
import type { BaseContext } from './parameters.js';

/** What a message takes on a micro-ROS link. */
const IMU_BYTES = 330;
/** Radians from east to the room's +x in linorobot2's simulation. */
const FIRMWARE_HEADING = (37 / 180) * Math.PI;
const BAROMETER_SECONDS = 1;

export interface InertialSensors {
  /** Follows the body through a tick, whether anybody reads the sensors or not. */
  step(dt: number, body: BodyMotion): void;
  readonly outputs: readonly Output[];
}

function axisCovariance(given: readonly number[] | undefined, variance: number): Float64Array {
  return diagonal(given ?? [variance, variance, variance]);
}

function makeMagnetometer({ parameters, name }: BaseContext, robot: Robot): Magnetometer {
  const { magnetometer: settings, imu, geometry } = robot;
  const heading = settings.heading ?? (isFirmware(parameters) ? FIRMWARE_HEADING : 0);
  const { seed, noise } = parameters;
  const place = { mount: geometry.imu, tilt: imu.tilt, heading };
  return new Magnetometer({ seed, noise, source: `${name}/mag`, settings, ...place });
}

/** Undefined if the robot has no IMU, and so no magnetometer either. */
export function inertialSensors(
  context: BaseContext,
  outlet: Outlet,
  robot: Robot,
  faults: ActiveFaults,
): InertialSensors | undefined {
  if (!robot.has.imu) return undefined;
  const { parameters } = context;
  const { covariances } = robot;
  const header = blankHeader(baseFrames(parameters, robot).imu, outlet.stamp);
  const qos = boardQos(parameters, robot);
  const magnetometer = robot.has.magnetometer ? makeMagnetometer(context, robot) : undefined;
  const imu = new Imu({
    seed: parameters.seed,
    noise: parameters.noise,
    source: `${context.name}/imu`,
    mount: robot.geometry.imu,
    settings: robot.imu,
    magnetometer,
    convention: isFirmware(parameters) ? 'firmware' : 'rep145',
  });
  biasImu(imu, faults);

  // The messages share the readings' parts, which each read refills.
  const reading = imu.read();
  const inertial = {
    header,
    orientation: reading.orientation,
    orientation_covariance: axisCovariance(covariances.orientation, reading.orientationVariance),
    angular_velocity: reading.angularVelocity,
    angular_velocity_covariance: axisCovariance(covariances.gyro, reading.angularVelocityVariance),
    linear_acceleration: reading.linearAcceleration,
    linear_acceleration_covariance: axisCovariance(
      covariances.accelerometer,
      reading.linearAccelerationVariance,
    ),
  };
  const imuChannel = {
    topic: 'imu/data',
    type: 'sensor_msgs/msg/Imu',
    qos,
    bytes: IMU_BYTES,
  } as const;
  const outputs = [output(outlet, imuChannel, inertial, () => imu.read())];
  if (magnetometer) {
    const { field, variance } = magnetometer.read();
    const magnetic = {
      header,
      magnetic_field: field,
      magnetic_field_covariance: axisCovariance(covariances.magnetometer, variance),
    };
    const channel = { topic: 'imu/mag', type: 'sensor_msgs/msg/MagneticField', qos } as const;
    outputs.push(output(outlet, channel, magnetic, () => magnetometer.read()));
  }
  return {
    step(dt, body) {
      magnetometer?.step(body);
      imu.step(dt, body);
    },
    outputs,
  };
}

export function startBarometer(context: BaseContext, robot: Robot, traffic: Traffic): void {
  const { clock, parameters } = context;
  const barometer = new Barometer({
    seed: parameters.seed,
    noise: parameters.noise && !isFirmware(parameters),
    source: `${context.name}/barometer`,
  });
  const outlet = { context, stamp: blankTime(), traffic };
  const header = blankHeader(baseFrames(parameters, robot).body, outlet.stamp);
  const qos = boardQos(parameters, robot);
  const read = (): ReturnType<Barometer['read']> =>
    barometer.read(Math.round(clock.now / SECOND / BAROMETER_SECONDS));
  const [pressureVariance, temperatureVariance] = robot.covariances.environment ?? [
    read().pressureVariance,
    read().temperatureVariance,
  ];
  const outputs = [
    output(
      outlet,
      { topic: 'pressure', type: 'sensor_msgs/msg/FluidPressure', qos },
      { header, fluid_pressure: 0, variance: pressureVariance },
      (message) => (message.fluid_pressure = read().pressure),
    ),
    output(
      outlet,
      { topic: 'temperature', type: 'sensor_msgs/msg/Temperature', qos },
      { header, temperature: 0, variance: temperatureVariance },
      (message) => (message.temperature = read().temperature),
    ),
  ];
  clock.every(BAROMETER_SECONDS, 'report', () => {
    clock.stamp(outlet.stamp);
    runAll(outputs);
  });
}
