// The figures of the IMU, the magnetometer and the lidar's blind sectors.
import type {
  Covariances,
  ImuSettings,
  InertialErrors,
  LidarShadows,
  MagnetometerSettings,
  Mount,
  Sector,
  Triple,
} from '../../model/robot.js';
import type { Controller } from './schema.js';

const DEGREE = Math.PI / 180;
const USUAL_HARD_IRON: Triple = [6e-6, -4e-6, 2.5e-6];
const USUAL_ORIENTATION_DEVIATION = 0.01;

/** linorobot2's variances for each chip: of the accelerometer, the gyro and any orientation. */
const IMU_CHIPS: readonly [name: RegExp, accel: number, gyro: number, orientation?: number][] = [
  [/BNO08[056]/i, 2.2e-4, 1.5e-6, 4e-3],
  [/BNO055/i, 2.2e-4, 1.5e-6],
  [/LSM6DSOX/i, 4.7e-5, 4.4e-7],
  [/ICM20948/i, 5.1e-4, 6.9e-6],
  [/ICM42670/i, 4.9e-5, 1.4e-6],
  [/QMI8658/i, 8e-5, 2e-6],
  [/MPU9250/i, 9e-4, 3e-6],
  [/MPU(9150|6050)/i, 1.5e-3, 3e-6],
  [/GY85/i, 1.8e-3, 4.4e-5],
];
const MAGNETOMETER_CHIPS: readonly [name: RegExp, variance: number][] = [
  [/AK09918|ICM20948/i, 2.3e-14],
  [/[QH]MC5883L/i, 4e-14],
  [/AK89(63|75)/i, 9e-14],
  [/BNO0(55|8[056])/i, 3.6e-13],
];
const BAROMETER_CHIPS: readonly [name: RegExp, variances: Triple][] = [
  [/BMP280/i, [3, 0.25, 0]],
  [/BME280/i, [3, 0.25, 9e-4]],
];

function readTriple(given: readonly number[] | undefined, each?: number): Triple | undefined {
  if (given) return [given[0], given[1], given[2]];
  return each === undefined ? undefined : [each, each, each];
}

const inTesla = (field: Triple | undefined): Triple | undefined =>
  readTriple(field?.map((microtesla) => microtesla / 1e6));

export function readImu({ simulation, sensors }: Controller): ImuSettings {
  const readErrors = (part: 'gyro' | 'accel'): InertialErrors => ({
    noise: simulation[`${part}_noise`],
    bias: readTriple(simulation[`${part}_bias`]) ?? [0, 0, 0],
    drift: simulation[`${part}_drift`],
    driftLimit: simulation[`${part}_drift_limit`],
    scaleError: simulation[`${part}_scale_error`],
  });
  return {
    gyro: readErrors('gyro'),
    accelerometer: readErrors('accel'),
    tilt: {
      roll: simulation.imu_mount_roll_deg * DEGREE,
      pitch: simulation.imu_mount_pitch_deg * DEGREE,
    },
    orientationDeviation: sensors.orientation_stddev ?? USUAL_ORIENTATION_DEVIATION,
  };
}

export function readMagnetometer(
  { simulation, sensors, imu_tuning }: Controller,
  isReal: boolean,
): MagnetometerSettings {
  const { mag_noise: noise, mag_heading_deg: heading } = simulation;
  const iron = inTesla(simulation.mag_hard_iron);
  const bias = imu_tuning.mag_bias ?? inTesla(sensors.mag_bias);
  // In linorobot2's files, zeros stand for a calibration that was left unset.
  const calibration = iron || bias?.some(Boolean) ? bias : undefined;
  // A real robot's calibration is a measurement of its iron.
  const hardIron = iron ?? (isReal ? calibration : undefined) ?? USUAL_HARD_IRON;
  return {
    noise: noise / 1e6,
    hardIron,
    calibration: calibration ?? hardIron,
    heading: heading === undefined ? undefined : heading * DEGREE,
  };
}

/** Those that the file gives, or else those of the chips that it names. */
export function readCovariances({ sensors, imu_tuning: tuning }: Controller): Covariances {
  const imu = IMU_CHIPS.find(([name]) => name.test(sensors.imu ?? ''));
  const magnetometer = MAGNETOMETER_CHIPS.find(([name]) => name.test(sensors.mag ?? ''));
  const barometer = BAROMETER_CHIPS.find(([name]) => name.test(sensors.env ?? ''));
  const all: Covariances = {
    accelerometer: readTriple(tuning.accel_cov, imu?.[1]),
    gyro: readTriple(tuning.gyro_cov, imu?.[2]),
    orientation: readTriple(tuning.ori_cov, imu?.[3]),
    magnetometer: readTriple(tuning.mag_cov, magnetometer?.[1]),
    environment: readTriple(tuning.env_cov) ?? barometer?.[1],
    pose: tuning.pose_cov,
    twist: tuning.twist_cov,
  };
  return Object.fromEntries(Object.entries(all).filter(([, diagonal]) => diagonal));
}

/** The file measures a sector from the robot's front, and the lidar from its own. */
function seenFrom({ roll, pitch, yaw }: Mount, [from, to]: readonly [number, number]): Sector {
  const width = ((((to - from) % 360) + 360) % 360) * DEGREE;
  const start = from * DEGREE - (Math.cos(pitch) < 0 ? yaw + Math.PI : yaw);
  const upsideDown = Math.cos(roll) * Math.cos(pitch) < 0;
  return upsideDown ? [-start - width, -start] : [start, start + width];
}

export function readLidarShadows({ simulation, lidar }: Controller, laser: Mount): LidarShadows {
  const { sectors = [], boxes = [] } = lidar.mask;
  return {
    occlusion: (simulation.lidar_occlusion ?? []).map((sector) => seenFrom(laser, sector)),
    occlusionRange: simulation.lidar_occlusion_range,
    maskSectors: sectors.map((sector) => seenFrom(laser, sector)),
    maskBoxes: boxes.map((box) => ({
      min: [box.min_x, box.min_y, box.min_z],
      max: [box.max_x, box.max_y, box.max_z],
    })),
  };
}
