// The drive plugins of Gazebo Classic and of gz-sim. Their defaults are Gazebo's.
import { NO_LIMITS, type RobotNames, type SpeedLimits } from '../../model/robot.js';
import { checkedTopic, topicNamer } from '../sensor-xml/outputs.js';
import { Tracked } from '../sensor-xml/tracked.js';
import { noteAt, type RobotDescription } from '../urdf/description.js';
import type { XmlElement } from '../xml/xml-file.js';
import { type DriveDefinition, DRIVES_READ, relativeName } from './drive.js';

type Figures = Omit<DriveDefinition, 'source' | 'location' | 'commandTimeout' | 'names'>;
type Reader = (plugin: Tracked) => Figures;

/** What moves a robot in a way that we have no drive for. */
const OTHER_DRIVES =
  /^(gz (tracked-vehicle|multicopter-(motor-model|control)|thruster)|classic .*tracked_?vehicle.*)$/i;
/** What we do in any case: every world has its sensors, and every base its joint_states. */
const BUILT_IN =
  /^(classic joint_state_publisher|gz (joint-state-publisher|sensors|imu|navsat|contact))$/;

/** "classic diff_drive" or "gz diff-drive", however the file spells its library. */
export function pluginKind(plugin: XmlElement): string {
  const library = (plugin.attribute('filename') ?? '')
    .replace(/^.*\/|\.so$/g, '')
    .replace(/^lib/, '');
  if (/ros2_control/.test(library)) return 'ros2_control';
  const system = /^(?:gz-sim|ignition-gazebo)\d*-(.*)-system$/.exec(library);
  return system ? `gz ${system[1]}` : `classic ${library.replace(/^gazebo_ros_/, '')}`;
}

function readSize(plugin: Tracked, name: string, factor = 1): number | undefined {
  const sizes = plugin.all(name).map(({ element }) => {
    const [size] = element.numbers(1);
    if (size > 0) return size * factor;
    throw element.refuse(`must be more than 0, but is ${size}`, 'Correct it, or leave it out.');
  });
  return sizes.at(0);
}

/** Gazebo Classic takes 0 for no limit. */
function readLimit(plugin: Tracked, name: string): number {
  return Math.abs(plugin.number(name, 0)) || Infinity;
}

function readJoints(plugin: Tracked, ...tags: string[]): string[] {
  return tags
    .flatMap((tag) => (plugin.need(tag), plugin.all(tag)))
    .map(({ element }) => element.text);
}

function readFlag(plugin: Tracked, ...names: string[]): boolean | undefined {
  return plugin.one(...names)?.element.flag();
}

/** @param acceleration Of each wheel's rim, m/s². */
function differential(
  wheelJoints: string[],
  track: number | undefined,
  wheelDiameter: number | undefined,
  acceleration = Infinity,
): Figures {
  const even = (limit: number): SpeedLimits => ({
    ...NO_LIMITS.linear,
    acceleration: limit,
    deceleration: limit,
  });
  return {
    baseType: wheelJoints.length > 2 ? '4wd' : '2wd',
    wheelJoints,
    track,
    wheelDiameter,
    limits: {
      linear: even(acceleration),
      angular: even(track ? (2 * acceleration) / track : Infinity),
    },
  };
}

/** Plugins for ROS 1 have the same libraries' names, and tags in camel case. */
function ros1Differential(plugin: Tracked, ...joints: string[]): Figures {
  return differential(
    readJoints(plugin, ...joints.map((joint) => `${joint}Joint`)),
    readSize(plugin, 'wheelSeparation'),
    readSize(plugin, 'wheelDiameter'),
    readLimit(plugin, 'wheelAcceleration'),
  );
}

const CLASSIC_DRIVES: Partial<Record<string, Reader>> = {
  'classic diff_drive'(plugin) {
    if (plugin.element.child('leftJoint')) return ros1Differential(plugin, 'left', 'right');
    plugin.one('num_wheel_pairs');
    return differential(
      readJoints(plugin, 'left_joint', 'right_joint'),
      readSize(plugin, 'wheel_separation'),
      readSize(plugin, 'wheel_diameter'),
      readLimit(plugin, 'max_wheel_acceleration'),
    );
  },
  'classic skid_steer_drive': (plugin) =>
    ros1Differential(plugin, 'leftFront', 'rightFront', 'leftRear', 'rightRear'),
  'classic planar_move': () => ({ baseType: 'omni', wheelJoints: [] }),
  'classic ackermann_drive'(plugin) {
    const max = plugin.number('max_speed', 20);
    plugin.all('front_left_joint', 'front_right_joint');
    return {
      baseType: 'ackermann',
      wheelJoints: readJoints(plugin, 'rear_left_joint', 'rear_right_joint'),
      steeringJoints: readJoints(plugin, 'left_steering_joint', 'right_steering_joint'),
      steering: { maxAngle: readSize(plugin, 'max_steer') ?? 0.6, byAngle: true },
      limits: { ...NO_LIMITS, linear: { ...NO_LIMITS.linear, min: -max, max } },
    };
  },
  'classic tricycle_drive'(plugin) {
    const acceleration = readLimit(plugin, 'max_wheel_acceleration');
    const deceleration = Math.abs(plugin.number('max_wheel_deceleration', 0)) || acceleration;
    const wheelDiameter = readSize(plugin, 'actuated_wheel_diameter');
    // Its limits are of the wheel's turning.
    const radius = (wheelDiameter ?? 0.15) / 2;
    const linear = { acceleration: acceleration * radius, deceleration: deceleration * radius };
    plugin.all('encoder_wheel_left_joint', 'encoder_wheel_right_joint', 'encoder_wheel_diameter');
    return {
      baseType: 'tricycle',
      wheelJoints: readJoints(plugin, 'actuated_wheel_joint'),
      steeringJoints: readJoints(plugin, 'steering_joint'),
      wheelDiameter,
      track: readSize(plugin, 'wheel_separation'),
      steering: { maxRate: readLimit(plugin, 'max_steering_speed'), byAngle: true },
      limits: { ...NO_LIMITS, linear: { ...NO_LIMITS.linear, ...linear } },
    };
  },
};

function readGzLimits(plugin: Tracked, motion: 'linear' | 'angular'): SpeedLimits {
  const read = (end: string, quantity: string): number => {
    const both = plugin.number(`${end}_${quantity}`, Infinity);
    return Math.abs(plugin.number(`${end}_${motion}_${quantity}`, both));
  };
  return {
    min: -read('min', 'velocity'),
    max: read('max', 'velocity'),
    acceleration: read('max', 'acceleration') || Infinity,
    deceleration: read('min', 'acceleration') || Infinity,
  };
}

function gzWheels(plugin: Tracked, ...joints: string[]): Figures {
  return {
    ...differential(
      readJoints(plugin, ...joints.map((joint) => `${joint}_joint`)),
      readSize(plugin, 'wheel_separation'),
      readSize(plugin, 'wheel_radius', 2),
    ),
    limits: { linear: readGzLimits(plugin, 'linear'), angular: readGzLimits(plugin, 'angular') },
  };
}

const GZ_DRIVES: Partial<Record<string, Reader>> = {
  'gz diff-drive': (plugin) => gzWheels(plugin, 'left', 'right'),
  'gz mecanum-drive': (plugin) => ({
    ...gzWheels(plugin, 'front_left', 'front_right', 'back_left', 'back_right'),
    baseType: 'mecanum',
    wheelbase: readSize(plugin, 'wheelbase'),
  }),
  'gz ackermann-steering': (plugin) => ({
    ...gzWheels(plugin, 'left', 'right'),
    baseType: 'ackermann',
    steeringJoints: readJoints(plugin, 'left_steering_joint', 'right_steering_joint'),
    wheelbase: readSize(plugin, 'wheel_base'),
    steering: { maxAngle: readSize(plugin, 'steering_limit') ?? 0.5 },
  }),
  'gz velocity-control': () => ({ baseType: 'omni', wheelJoints: [] }),
};

function readClassicNames(plugin: Tracked, kind: string): Partial<RobotNames> {
  const nameTopic = topicNamer(plugin);
  const isRos1 = ['commandTopic', 'robotBaseFrame'].some((tag) => plugin.element.child(tag));
  const topic = (ros1Tag: string, usual: string): string =>
    relativeName(nameTopic((isRos1 && plugin.text(ros1Tag)) || usual) ?? usual);
  const publishes = readFlag(plugin, 'publish_odom') ?? false;
  const usualTf = kind.endsWith('planar_move') || (kind.endsWith('tricycle_drive') && publishes);
  const rate = kind.endsWith('planar_move')
    ? plugin.number('publish_rate', 20)
    : plugin.number(isRos1 ? 'updateRate' : 'update_rate', 100);
  return {
    commandTopic: topic('commandTopic', 'cmd_vel'),
    odometryTopic: topic('odometryTopic', 'odom'),
    odometryFrame: plugin.text('odometry_frame', 'odometryFrame'),
    baseFrame: plugin.text('robot_base_frame', 'robotBaseFrame'),
    odometryTf:
      readFlag(plugin, 'publish_odom_tf', 'publishOdomTF', 'broadcastTF') ?? (isRos1 || usualTf),
    odometryRate: rate > 0 ? rate : undefined,
  };
}

/** @param truth The odometry publisher, which stands in for a drive that names no odometry. */
function readGzNames(
  plugin: Tracked,
  truth: Tracked | undefined,
  model: string,
): Partial<RobotNames> {
  const prefix = `model/${model.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_')}`;
  const topic = (from: Tracked, tag: string, usual: string): string =>
    relativeName(checkedTopic(from.text(tag), from) ?? `${prefix}/${usual}`);
  const odometry = truth ?? plugin;
  const rate = odometry.number('odom_publish_frequency', 50);
  odometry.one('tf_topic');
  return {
    commandTopic: topic(plugin, 'topic', 'cmd_vel'),
    odometryTopic: topic(odometry, 'odom_topic', 'odometry'),
    odometryFrame: odometry.text('frame_id', 'odom_frame'),
    baseFrame: odometry.text('child_frame_id', 'robot_base_frame'),
    odometryRate: rate > 0 ? rate : undefined,
  };
}

export function isDrivePlugin(plugin: XmlElement): boolean {
  const kind = pluginKind(plugin);
  return kind in CLASSIC_DRIVES || kind in GZ_DRIVES || kind === 'ros2_control';
}

/** Of the plugin that publishes `joint_states`, in Hz. */
export function readJointRate({ plugins }: RobotDescription): number | undefined {
  const plugin = plugins.find((one) => /joint.state.publisher$/.test(pluginKind(one)));
  return plugin?.child('update_rate')?.numbers(1)[0] || undefined;
}

/**
 * Those of all the model's plugins but ros2_control.
 * @param ignored Takes the plugins and the tags that have no effect here.
 */
export function readDrivePlugins(robot: RobotDescription, ignored: string[]): DriveDefinition[] {
  const plugins = robot.plugins.map((element) => ({
    kind: pluginKind(element),
    plugin: new Tracked(element),
  }));
  const used = new Set<Tracked>();
  const drives = plugins.flatMap(({ kind, plugin }): DriveDefinition[] => {
    const { element } = plugin;
    const source = `the plugin "${element.attribute('filename')}"`;
    if (OTHER_DRIVES.test(kind)) {
      throw element.refuse(
        `"${element.attribute('filename')}" is a drive that rayrover does not have`,
        `Use a plugin or a controller for one of these: ${DRIVES_READ}.`,
      );
    }
    const common = { source, location: element.location, commandTimeout: Infinity };
    const [classic, gz] = [CLASSIC_DRIVES[kind], GZ_DRIVES[kind]];
    if (classic ?? gz) used.add(plugin);
    if (classic) return [{ ...common, ...classic(plugin), names: readClassicNames(plugin, kind) }];
    if (!gz) return [];
    const truth = element.child('odom_topic')
      ? undefined
      : plugins.find((other) => other.kind === 'gz odometry-publisher')?.plugin;
    if (truth) used.add(truth);
    return [
      { ...common, ...gz(plugin), names: readGzNames(plugin, truth, robot.name), isBridged: true },
    ];
  });

  for (const { kind, plugin } of plugins) {
    const name = plugin.element.attribute('filename') ?? plugin.element.attribute('name');
    // bringup publishes the wheels' transforms, if no robot_state_publisher does.
    plugin.all('publish_wheel_tf', 'publishWheelTF', 'alwaysOn');
    const unread = [...new Set(plugin.unread())].join(', ');
    if (used.has(plugin)) {
      if (unread) ignored.push(noteAt(plugin.element, `"${name}" runs without ${unread}.`));
    } else if (kind !== 'ros2_control' && !BUILT_IN.test(kind)) {
      const truth = /p3d|odometry-publisher/.test(kind) ? ' The true pose is on ground_truth.' : '';
      ignored.push(noteAt(plugin.element, `The plugin "${name}" is not run.${truth}`));
    }
  }
  return drives;
}
