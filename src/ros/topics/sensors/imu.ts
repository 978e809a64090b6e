// The IMU, and the magnetometer that shares its chip.
import { blankHeader, diagonal } from '../../../runtime/blank-messages.js';
import { Imu } from '../../../sensors/imu.js';
import { Magnetometer } from '../../../sensors/magnetometer.js';
import { output } from '../output.js';
import type { SensorContext, BoardSensorKind } from './kind.js';

/** What a message takes on a micro-ROS link. */
const IMU_BYTES = 330;
/** Radians from east to the room's +x in linorobot2's simulation. */
const FIRMWARE_HEADING = (37 / 180) * Math.PI;

function axisCovariance(given: readonly number[] | undefined, variance: number): Float64Array {
  return diagonal(given ?? [variance, variance, variance]);
}

function makeMagnetometer({
  model,
  base: { block },
  outlet,
  noise,
  firmware,
}: SensorContext): Magnetometer {
  const { magnetometer: settings, imu, geometry } = model;
  return new Magnetometer({
    ...{ seed: block.seed, memory: block, noise, source: `${outlet.context.name}/mag` },
    ...{ settings, mount: geometry.imu, tilt: imu.tilt },
    heading: settings.heading ?? (firmware ? FIRMWARE_HEADING : 0),
  });
}

export const imu: BoardSensorKind = {
  isFitted: ({ has }) => has.imu,

  open(board) {
    const { model, robot, base, outlet, qos, noise } = board;
    const { covariances } = model;
    const { context } = outlet;
    const magnetometer = model.has.magnetometer ? makeMagnetometer(board) : undefined;
    const sensor = new Imu({
      ...{ seed: base.block.seed, memory: base.block, noise, source: `${context.name}/imu` },
      ...{ mount: model.geometry.imu, settings: model.imu, magnetometer },
      baseHeight: model.geometry.baseHeight,
      convention: board.firmware ? 'firmware' : 'rep145',
    });
    base.sensors.push(...(magnetometer ? [magnetometer] : []), sensor);
    context.onStop(robot.faults.watch(() => sensor.setExtraBias(...robot.faults.sumImu())));

    // The messages share the readings' parts, which each read refills.
    const header = blankHeader(board.frames.imu, outlet.stamp);
    const reading = sensor.read();
    const inertial = {
      header,
      orientation: reading.orientation,
      orientation_covariance: axisCovariance(covariances.orientation, reading.orientationVariance),
      angular_velocity: reading.angularVelocity,
      angular_velocity_covariance: axisCovariance(
        covariances.gyro,
        reading.angularVelocityVariance,
      ),
      linear_acceleration: reading.linearAcceleration,
      linear_acceleration_covariance: axisCovariance(
        covariances.accelerometer,
        reading.linearAccelerationVariance,
      ),
    };
    const channel = {
      topic: 'imu/data',
      type: 'sensor_msgs/msg/Imu',
      qos,
      bytes: IMU_BYTES,
    } as const;
    const outputs = [output({ ...outlet, sensor: 'imu' }, channel, inertial, () => sensor.read())];
    if (!magnetometer) return outputs;

    const { field, variance } = magnetometer.read();
    const magnetic = {
      header,
      magnetic_field: field,
      magnetic_field_covariance: axisCovariance(covariances.magnetometer, variance),
    };
    const compass = { topic: 'imu/mag', type: 'sensor_msgs/msg/MagneticField', qos } as const;
    return [
      ...outputs,
      output({ ...outlet, sensor: 'magnetometer' }, compass, magnetic, () => magnetometer.read()),
    ];
  },
};
