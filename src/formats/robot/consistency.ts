import { InputError } from '../../core/errors.js';
import type { Drivetrain, RobotModel } from '../../model/robot.js';
import type { YamlFile } from '../../core/validate.js';
import { warnOfCells } from './drivetrain.js';
import type { RobotFile } from './schema.js';
import type { Warn } from './keys.js';

type Filed = Drivetrain & Pick<RobotModel, 'geometry' | 'radius'>;

/** Refuses values that are each in range but cannot hold together. */
export function checkConsistency({ pid, geometry }: Filed, file: RobotFile, yaml: YamlFile): void {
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
  if (geometry.wheels.length > 2 && kinematics.wheelbase === 0) {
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
  warnOfCells(file.base_controller, battery, warn);
  if (Math.hypot(geometry.laser.x, geometry.laser.y) >= radius) {
    warn(
      'geometry.laser',
      `The laser is outside the robot's radius of ${radius} m, so it can pass through walls. ` +
        'Move it in, or raise "robot_radius".',
    );
  }
}
