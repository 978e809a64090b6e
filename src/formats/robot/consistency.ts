import { InputError } from '../../core/errors.js';
import { BASES, createKinematics } from '../../drive/bases/index.js';
import { settledSpeed } from '../../drive/performance.js';
import { type Drivetrain, hasMotor, type RobotModel } from '../../model/robot.js';
import type { YamlFile } from '../../core/validate.js';
import { warnOfCells } from './drivetrain.js';
import type { RobotFile } from './schema.js';
import type { Warn } from './keys.js';

type Filed = Drivetrain & Pick<RobotModel, 'geometry' | 'radius'>;

/** A motor is too weak if its top speed is below this share of what commands may ask. */
const LEAST_SPEED_SHARE = 0.75;

function checkWheels({ geometry, kinematics }: Filed, file: RobotFile, yaml: YamlFile): void {
  const { base_type: type, wheel_count: count } = file.kinematics;
  if (count !== undefined && count !== geometry.wheels.length) {
    throw new InputError(
      `The base type ${type} cannot have ${count} wheels.`,
      `Make "wheel_count" ${(BASES[type].wheelCounts ?? [geometry.wheels.length]).join(' or ')}.`,
      yaml.locate(['kinematics', 'wheel_count']),
    );
  }
  if (kinematics.steering && kinematics.wheelbase === 0) {
    throw new InputError(
      'A base that steers needs a distance between its axles.',
      'Set "fr_wheels_distance".',
      yaml.locate(['kinematics', 'base_type']),
    );
  }
}

/** Names a motor that cannot bring its robot near the speed that commands may ask for. */
export function warnOfWeakMotor(robot: Drivetrain, warn: Warn): void {
  if (!hasMotor(robot)) return;
  const { ceilingRpm, speedPerRpm } = createKinematics(robot);
  const [top, wanted] = [settledSpeed(robot), ceilingRpm * speedPerRpm];
  if (top >= LEAST_SPEED_SHARE * wanted) return;
  warn(
    'base_controller.simulation.robot_mass',
    `The motors are too weak for ${+robot.kinematics.mass.toFixed(1)} kg: the robot reaches ` +
      `${top.toFixed(2)} m/s, though its wheels allow ${wanted.toFixed(2)}. Set "ideal_motors: true" ` +
      'under "kinematics" to drive as commanded, or lower "robot_mass" or "gear_drag_rpm".',
  );
}

/** Refuses values that are each in range but cannot hold together. */
export function checkConsistency(robot: Filed, file: RobotFile, yaml: YamlFile): void {
  const { pid, geometry } = robot;
  checkWheels(robot, file, yaml);
  if (pid.deadZone >= pid.maxPwm) {
    throw new InputError(
      `The dead zone of ${pid.deadZone} counts covers the whole PWM range.`,
      `Make "pwm_deadzone" less than ${pid.maxPwm}, or raise "pwm_bits".`,
      yaml.locate(['kinematics', 'pid', 'pwm_deadzone']),
    );
  }
  const taken = ['map', 'odom', 'base_link', 'base_footprint'];
  taken.push(...geometry.wheels.map(({ link }) => link));
  const sensors = ['laser', 'imu', 'sonar'] as const;
  for (const sensor of sensors) {
    const { frame } = geometry[sensor];
    const shared = sensors.some((other) => other !== sensor && geometry[other].frame === frame);
    if (!(shared || taken.includes(frame)) || !file.geometry[sensor].frame) continue;
    throw new InputError(
      `The frame name "${frame}" is already in use.`,
      `Give the ${sensor} a frame of its own.`,
      yaml.locate(['geometry', sensor, 'frame']),
    );
  }
}

export function warnOfDoubts(robot: Filed, file: RobotFile, warn: Warn): void {
  const { kinematics, geometry, battery, radius } = robot;
  if (['4wd', 'mecanum'].includes(kinematics.baseType) && kinematics.wheelbase === 0) {
    warn(
      'kinematics.fr_wheels_distance',
      'The front and rear wheels are in the same place. Set "fr_wheels_distance".',
    );
  }
  const { min_v: empty, max_v: full } = file.base_controller.pins.battery;
  if ((empty && empty !== battery.emptyVoltage) || (full && full !== battery.fullVoltage)) {
    warn(
      'base_controller.pins.battery',
      `The pack is taken to run from ${battery.emptyVoltage} to ${battery.fullVoltage} V. ` +
        'Give both "min_v" and a higher "max_v".',
    );
  }
  warnOfWeakMotor(robot, warn);
  warnOfCells(file.base_controller, battery, warn);
  if (Math.hypot(geometry.laser.x, geometry.laser.y) >= radius) {
    warn(
      'geometry.laser',
      `The laser is outside the robot's radius of ${radius} m, so it can pass through walls. ` +
        'Move it in, or raise "robot_radius".',
    );
  }
}
