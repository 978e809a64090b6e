// The controllers that drive a base, in the spellings of Humble, Jazzy and later.
import { InputError } from '../../core/errors.js';
import { type DriveLimits, NO_LIMITS, type SpeedLimits } from '../../model/robot.js';
import type { Controller } from './controllers.js';
import { type DriveDefinition, DRIVES_READ } from './drive.js';

type Figures = Omit<DriveDefinition, 'source' | 'location' | 'names'> & {
  /** Beneath the controller's name. */
  readonly topics: readonly [command: string, odometry: string];
  readonly usualTf?: boolean;
};

const twice = (radius: number | undefined): number | undefined => radius && 2 * radius;

/** Humble needs a limit's flag to be true, and later releases only that it is not false. */
function readSpeedLimits(controller: Controller, axis: string): SpeedLimits {
  const read = (quantity: string, ...names: string[]): number | undefined => {
    const value = controller.number(...names.map((name) => `${axis}.${name}`));
    const isOn = controller.flag(`${axis}.has_${quantity}_limits`) ?? true;
    return isOn && value !== undefined ? Math.abs(value) : undefined;
  };
  const max = read('velocity', 'max_velocity') ?? Infinity;
  const acceleration = read('acceleration', 'max_acceleration') || Infinity;
  if (!controller.flag(`${axis}.has_jerk_limits`))
    controller.number(`${axis}.max_jerk`, `${axis}.min_jerk`);
  return {
    min: -(read('velocity', 'min_velocity') ?? max),
    max,
    acceleration,
    deceleration: read('acceleration', 'max_deceleration', 'min_acceleration') || acceleration,
  };
}

function readLimits(controller: Controller): DriveLimits {
  return {
    linear: readSpeedLimits(controller, 'linear.x'),
    angular: readSpeedLimits(controller, 'angular.z'),
  };
}

function takingCmdVel(
  controller: Controller,
): Pick<Figures, 'topics' | 'commandTimeout' | 'limits'> {
  return {
    topics: ['cmd_vel', 'odom'],
    commandTimeout: (controller.number('cmd_vel_timeout') ?? 0.5) || Infinity,
    limits: readLimits(controller),
  };
}

function takingReference(controller: Controller): Pick<Figures, 'topics' | 'commandTimeout'> {
  // With 0, a command holds for one update.
  const timeout = controller.number('reference_timeout') ?? 1;
  return {
    topics: ['reference', 'odometry'],
    commandTimeout: timeout || 1 / controller.updateRate,
  };
}

function differential(controller: Controller): Figures {
  const wheelJoints = ['left', 'right'].flatMap((side) => controller.joints(`${side}_wheel_names`));
  const [left, right] = ['left', 'right'].map(
    (side) => controller.size(`${side}_wheel_radius_multiplier`) ?? 1,
  );
  const radius = controller.size('wheel_radius');
  controller.number('wheels_per_side');
  return {
    ...takingCmdVel(controller),
    baseType: wheelJoints.length > 2 ? '4wd' : '2wd',
    wheelJoints,
    wheelDiameter: radius && radius * (left + right),
    track: controller.size('wheel_separation'),
    angularScale: controller.size('wheel_separation_multiplier'),
  };
}

/** Husarion's controller has the same type as ros2_controllers', and other parameters. */
function mecanum(controller: Controller): Figures {
  const isHusarions = controller.text('front_left_wheel_name') !== undefined;
  const corners = ['front_left', 'front_right', 'rear_left', 'rear_right'];
  const key = isHusarions ? 'wheel_name' : 'wheel_command_joint_name';
  // Only the sum of the two matters to the motion, and it is that of the wheels' places.
  controller.number('kinematics.sum_of_robot_center_projection_on_X_Y_axis');
  return {
    ...(isHusarions ? takingCmdVel(controller) : takingReference(controller)),
    baseType: 'mecanum',
    wheelJoints: corners.flatMap((corner) => controller.joints(`${corner}_${key}`)),
    wheelDiameter: twice(controller.size('wheel_radius', 'kinematics.wheels_radius')),
    track: controller.size('wheel_separation_y'),
    wheelbase: controller.size('wheel_separation_x'),
  };
}

function omni(controller: Controller): Figures {
  return {
    ...takingCmdVel(controller),
    baseType: 'omni',
    wheelJoints: controller.joints('wheel_names'),
    wheelDiameter: twice(controller.size('wheel_radius')),
    track: twice(controller.size('robot_radius')),
  };
}

function steered(controller: Controller, baseType: Figures['baseType']): Figures {
  const [steers, drives] =
    (controller.flag('front_steering') ?? true) ? ['front', 'rear'] : ['rear', 'front'];
  const radii = ['traction', drives, steers].flatMap((axle) => [
    `${axle}_wheels_radius`,
    `${axle}_wheel_radius`,
  ]);
  const tracks = ['traction_track_width', `${drives}_wheel_track`, 'wheel_track'];
  return {
    ...takingReference(controller),
    baseType,
    wheelJoints: controller.joints('traction_joints_names', `${drives}_wheels_names`),
    steeringJoints: controller.joints('steering_joints_names', `${steers}_wheels_names`),
    wheelDiameter: twice(controller.size(...radii)),
    track: controller.size(...tracks, 'steering_track_width', `${steers}_wheel_track`),
    wheelbase: controller.size('wheelbase'),
  };
}

function tricycle(controller: Controller): Figures {
  return {
    topics: ['cmd_vel', 'odom'],
    usualTf: false,
    commandTimeout: (controller.number('cmd_vel_timeout') ?? 500) / 1000 || Infinity,
    baseType: 'tricycle',
    wheelJoints: controller.joints('traction_joint_name'),
    steeringJoints: controller.joints('steering_joint_name'),
    wheelDiameter: twice(controller.size('wheel_radius')),
    wheelbase: controller.size('wheelbase'),
    steering: {
      maxAngle:
        Math.abs(controller.number('steering.max_position', 'steering.min_position') ?? 0) ||
        undefined,
      maxRate: controller.size('steering.max_velocity'),
    },
    limits: { ...NO_LIMITS, linear: readTraction(controller) },
  };
}

/** Its limits are of the wheel's turning. */
function readTraction(controller: Controller): SpeedLimits {
  const radius = controller.size('wheel_radius') ?? Infinity;
  const [max, acceleration, deceleration] = ['velocity', 'acceleration', 'deceleration'].map(
    (name) => radius * (controller.size(`traction.max_${name}`) ?? Infinity),
  );
  return { min: -max, max, acceleration, deceleration };
}

/** By the package of a controller's type. */
const DRIVES = new Map<string, (controller: Controller) => Figures>([
  ['diff_drive_controller', differential],
  ['mecanum_drive_controller', mecanum],
  ['omni_wheel_drive_controller', omni],
  ['ackermann_steering_controller', (controller) => steered(controller, 'ackermann')],
  ['bicycle_steering_controller', (controller) => steered(controller, 'bicycle')],
  ['tricycle_steering_controller', (controller) => steered(controller, 'tricycle')],
  ['tricycle_controller', tricycle],
]);

/** Undefined for a controller that drives no base. */
export function readDriveController(controller: Controller): DriveDefinition | undefined {
  const { name, type, location } = controller;
  const read = DRIVES.get(type.split('/')[0]);
  if (!read) {
    if (!/drive|steer/i.test(type)) return undefined;
    throw new InputError(
      `The controller "${name}" is a ${type}, which is a drive that rayrover does not have.`,
      `It has ${DRIVES_READ}, from ${[...DRIVES.keys()].join(', ')}.`,
      location,
    );
  }
  const { topics, usualTf = true, ...figures } = read(controller);
  const stamped = controller.flag('use_stamped_vel');
  const [pose, twist] = ['pose', 'twist'].map((part) => {
    const diagonal = controller.diagonal(`${part}_covariance_diagonal`);
    return diagonal?.some(Boolean) ? diagonal : undefined;
  });
  return {
    ...figures,
    source: `the controller "${name}"`,
    location,
    stamped,
    covariances: { ...(pose && { pose }), ...(twist && { twist }) },
    names: {
      commandTopic: controller.topic(stamped === false ? `${topics[0]}_unstamped` : topics[0]),
      odometryTopic: controller.topic(topics[1]),
      odometryFrame: controller.text('odom_frame_id'),
      baseFrame: controller.text('base_frame_id') ?? 'base_link',
      odometryTf: controller.flag('enable_odom_tf') ?? usualTf,
      odometryRate: Math.min(controller.size('publish_rate') ?? Infinity, controller.updateRate),
      jointRate: controller.updateRate,
    },
  };
}
