// `base_controller.simulation`: the world, and how the simulated robot departs from an ideal one.
import { z } from 'zod';
import { footprintSchema } from './footprint.js';
import {
  angle,
  section,
  degrees,
  mass,
  optional,
  sectors,
  setting,
  partSize,
  spread,
  label,
  toggle,
} from './keys.js';
import { between, choice, row } from '../../core/schema.js';

/** Metres from the origin: beyond any map, and still exact to a nanometre. */
const MAX_COORDINATE = 1e7;
const MAX_WALLS = 10_000;

const fraction = between(0, 1);
const coordinate = between(-MAX_COORDINATE, MAX_COORDINATE, 'metres');
const roomSize = between(0.1, 10_000, 'metres');
const milliseconds = between(0, 60_000, 'ms');
const share = between(-0.5, 0.5);
const microtesla = between(-10_000, 10_000, 'µT');
export const magneticField = row('x, y, z', [microtesla, microtesla, microtesla]);

const worldKeys = {
  world: optional(choice(['wall', 'rooms', 'map']), 'A built-in world, or the map in world_map.'),
  world_map: optional(
    label,
    'A map_server YAML file, beside this file or else in $COCKPIT_MAPS_DIR.',
  ),
  world_start: optional(
    row('x, y, yaw', [coordinate, coordinate, angle]),
    'Where the robot starts: [x, y, yaw] in m and rad.',
  ),
  map_width: setting(roomSize, 10, 'The built-in room along x, m.'),
  map_height: setting(roomSize, 6, 'The built-in room along y, m.'),
  wall_obstacle: setting(toggle, true, 'Whether the world "wall" has its free-standing wall.'),
  wall_x1: setting(coordinate, 2, "The free-standing wall's first end, m."),
  wall_y1: setting(coordinate, -1.5, "The free-standing wall's first end, m."),
  wall_x2: setting(coordinate, 2, "The free-standing wall's second end, m."),
  wall_y2: setting(coordinate, 1.5, "The free-standing wall's second end, m."),
  walls: optional(
    z.array(row('x1, y1, x2, y2', [coordinate, coordinate, coordinate, coordinate])).max(MAX_WALLS),
    'More walls, each [x1, y1, x2, y2] in m.',
  ),
};

const bodyKeys = {
  robot_radius: optional(
    partSize,
    'Of the disc that collides, m. With no footprint either, the costmaps under nav2 decide: their footprint, or 0.05 more than their radius. Failing those, it is 0.2.',
  ),
  footprint: optional(
    footprintSchema,
    'The polygon that collides: [[x, y], ...] in m. It must surround base_link, and may be concave.',
  ),
  robot_height: optional(
    partSize,
    'The robot passes beneath anything higher, m. The default is the top of the body and wheels, or 0.03 above the highest sensor frame.',
  ),
  robot_mass: setting(mass, 3.5, 'Of the whole robot, kg.'),
};

const driveKeys = {
  wheel_noise_rpm: setting(between(0, 1000, 'rpm'), 1, 'Peak encoder noise, rpm.'),
  wheel_slip: setting(between(0, 0.9), 0, "The share of the wheels' speed that the floor loses."),
  wheel_size_error: optional(
    spread(share, 4, 2),
    'How much larger the wheels truly are, as a share: one number, [left, right], or all four.',
  ),
  encoder_ticks: setting(
    z.union([between(0, 1e9), toggle], 'true, false, or the counts per turn'),
    false,
    'Measure speed in whole counts: this many per turn, or true for counts_per_rev.',
  ),
  gear_efficiency: setting(fraction, 0.75, 'The share of the torque that reaches the wheel.'),
  gear_drag_rpm: setting(between(0, 10_000, 'rpm/s'), 12, 'Constant drag, rpm/s.'),
  battery_sag: setting(between(0, 100), 0.25, 'At stall the voltage falls to 1 / (1 + this).'),
  battery_sag_tau_ms: setting(between(0, 1e6, 'ms'), 400, 'The time constant of the sag, ms.'),
  charge_affects_motors: setting(toggle, false, 'Whether the motors slow as the pack drains.'),
  driver_drop: setting(between(0, 0.9), 0.03, 'The share of the voltage that the driver loses.'),
  driver_resistance: setting(between(0, 100), 0.1, 'Its further loss at stall, as a share.'),
  motor_stall_amps: setting(between(0.001, 1000, 'amperes'), 2.5, "One motor's stall current, A."),
  driver_current_limit: setting(between(0, 1000, 'amperes'), 0, 'For each motor, A; 0 is none.'),
  stall_duty: setting(fraction, 0.04, 'The least duty, of 1, that drives a turning wheel.'),
  breakaway_duty: optional(
    fraction,
    'The least duty, of 1, that drives a stopped wheel. The default is stall_duty.',
  ),
};

const amperes = between(0, 1000, 'amperes');
/** With an LD19 and a sonar these come to 0.3 A, which linorobot2 takes for all electronics. */
const powerKeys = {
  board_amps: setting(amperes, 0.217, 'What the computer and the board draw from the pack, A.'),
  imu_amps: setting(amperes, 0.001, 'What the IMU draws from the pack, A.'),
  mag_amps: setting(amperes, 0.0005, 'What the magnetometer draws from the pack, A.'),
  env_amps: setting(amperes, 0.0005, 'What the barometer draws from the pack, A.'),
  payload_amps: setting(amperes, 0, 'What anything else draws from the pack, A.'),
};

const turnRate = between(0, 10, 'rad/s');
const acceleration = between(0, 100, 'm/s²');
const sensorKeys = {
  gyro_noise: setting(turnRate, 0.003, 'Peak white noise, rad/s.'),
  gyro_bias: optional(spread(between(-10, 10, 'rad/s'), 3), 'Constant, rad/s: one, or [x, y, z].'),
  gyro_drift: setting(turnRate, 0.0015, 'The most that the bias wanders in a second, rad/s.'),
  gyro_drift_limit: setting(turnRate, 0.004, 'The most that the bias ever wanders, rad/s.'),
  gyro_scale_error: setting(share, 0.01, 'A reading is 1 + this times the truth.'),
  accel_noise: setting(acceleration, 0.03912, 'Peak white noise, m/s².'),
  accel_bias: optional(spread(between(-10, 10, 'm/s²'), 3), 'Constant, m/s²: one, or [x, y, z].'),
  accel_drift: setting(acceleration, 0.01, 'The most that the bias wanders in a second, m/s².'),
  accel_drift_limit: setting(acceleration, 0.03, 'The most that the bias ever wanders, m/s².'),
  accel_scale_error: setting(share, 0.01, 'A reading is 1 + this times the truth.'),
  imu_mount_roll_deg: setting(degrees, 0, "The IMU's tilt beyond what its frame says, degrees."),
  imu_mount_pitch_deg: setting(degrees, 0, "The IMU's tilt beyond what its frame says, degrees."),
  mag_noise: setting(between(0, 1000, 'µT'), 0.3464, 'Peak white noise, µT.'),
  mag_hard_iron: optional(
    magneticField,
    "What the robot's own iron adds: [x, y, z] in µT. The default is [6, -4, 2.5], or a real robot's mag_bias.",
  ),
  mag_heading_deg: optional(degrees, "The heading of the world's +x from magnetic east, degrees."),
  lidar_occlusion: optional(
    sectors,
    'Where the robot blocks its lidar: each [from, to] in degrees, counter-clockwise from ahead.',
  ),
  lidar_occlusion_range: setting(partSize, 0.12, 'What blocked beams read, m.'),
};

const linkKeys = {
  transport_delay_ms: setting(milliseconds, 0, "How late the base's messages arrive, ms."),
  transport_jitter_ms: setting(milliseconds, 0, 'How much that delay varies, ms.'),
  transport_bytes_per_s: setting(between(0, 1e10), 0, 'What the link carries, B/s; 0 is no limit.'),
  transport_rate_limit: setting(toggle, false, 'Limit the link to baudrate / 10 bytes a second.'),
  control_stall_ms: setting(milliseconds, 0, 'How long the control loop hangs, ms; 0 is never.'),
  control_stall_every_s: setting(between(0.001, 1e6, 'seconds'), 5, 'How often it hangs, s.'),
};

export const simulationSchema = section(
  'The simulated world, and the flaws of the simulated robot.',
  {
    mode: optional(label, '"real" marks the robot as real.'),
    enabled: optional(toggle, 'False marks the robot as real.'),
    ...worldKeys,
    ...bodyKeys,
    ...driveKeys,
    ...powerKeys,
    ...sensorKeys,
    ...linkKeys,
  },
);
