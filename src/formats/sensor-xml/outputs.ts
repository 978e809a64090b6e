// What a <sensor> block publishes: by rmagine's plugin, gazebo_ros's plugins, or Gazebo's <topic>.
import { suggestName } from '../../core/suggest.js';
import type { OutputType } from '../../model/range-sensor.js';
import type { RangeLimits, RayPattern } from '../../model/ray-pattern.js';
import { isFan } from '../../raycast/pattern.js';
import type { OutputRequest } from '../../sensors/range-outputs.js';
import { MAX_RANGE, TOPIC } from '../sensor/sensor-schema.js';
import { bounded, METRES } from './pattern.js';
import type { Tracked } from './tracked.js';

const MESSAGES = new Map<string, OutputType>([
  ['LaserScan', 'laser_scan'],
  ['PointCloud', 'point_cloud'],
  ['PointCloud2', 'point_cloud2'],
  ['Range', 'range'],
]);

/** The ray plugins that have one kind of output, or a default one, by the end of their names. */
const RAY_PLUGINS: [RegExp, OutputType][] = [
  [/ros_(ray_sensor|velodyne_(gpu_)?laser)(\.so)?$/, 'point_cloud2'],
  [/ros_block_laser(\.so)?$/, 'point_cloud'],
  [/ros_(gpu_)?laser(\.so)?$/, 'laser_scan'],
  [/ros_(range|sonar)(\.so)?$/, 'range'],
];
const CAMERA_PLUGINS = /ros_(camera|depth_camera|openni_kinect)(\.so)?$/;

export interface Publishing {
  readonly outputs: OutputRequest[];
  readonly frame?: string;
  readonly depthLimits?: RangeLimits;
}

function readOutputType({ element }: Tracked): OutputType {
  const name = element.text.replace(/^sensor_msgs\/(msg\/)?/, '');
  const type = MESSAGES.get(name);
  if (type) return type;
  throw element.refuse(`names the unknown message "${name}"`, suggestName(name, MESSAGES.keys()));
}

export function checkedTopic(topic: string | undefined, { element }: Tracked): string | undefined {
  if (topic === undefined || TOPIC.test(topic)) return topic;
  throw element.refuse(
    `gives the topic "${topic}", which is no ROS name`,
    /\$[({]/.test(topic) ? 'Run the file through xacro first.' : 'Use letters, digits, _ and /.',
  );
}

/**
 * Names topics as a gazebo_ros plugin does: a rule applies if it names the same topic once both are
 * resolved. The namespace stays relative to the robot's.
 * @returns Undefined for a `~/out` that no rule renames.
 */
export function topicNamer(
  plugin: Tracked,
  node = plugin.element.attribute('name') ?? '',
): (topic: string) => string | undefined {
  const ros = plugin.one('ros');
  const namespace = (ros?.text('namespace') ?? plugin.text('robotNamespace') ?? '').split('/');
  const rules = ros
    ?.all('remapping', 'argument')
    .flatMap(({ element }) => element.text.replace(/\s*:=\s*/g, ':=').split(/\s+/))
    .map((word) => word.split(':='));
  const expand = (topic: string): string =>
    topic.startsWith('/')
      ? topic
      : [...namespace.filter(Boolean), topic.replace(/^~/, node)].join('/');
  const resolve = (topic: string): string => expand(topic).replace(/^\//, '');
  return (topic) => {
    const remapped = rules?.find(([from, to]) => to && resolve(from) === resolve(topic))?.[1];
    if (remapped === undefined && topic === '~/out') return undefined;
    return checkedTopic(expand(remapped ?? topic), plugin);
  };
}

function rmaginePlugin(plugin: Tracked): Publishing {
  const outputs = (plugin.one('outputs')?.all('output') ?? []).map((output): OutputRequest => {
    const topic = checkedTopic(output.text('topic'), output);
    const dense = output.one('ordered')?.element.flag() === false;
    return {
      type: readOutputType(output.need('msg')),
      topic,
      layout: dense ? 'velodyne' : 'organized',
    };
  });
  return { outputs, frame: plugin.text('frame') };
}

function rayPlugin(plugin: Tracked, usual: OutputType): Publishing {
  const chosen = plugin.one('output_type');
  const type = chosen ? readOutputType(chosen) : usual;
  const topic = topicNamer(plugin)(plugin.text('topicName') ?? '~/out');
  const given = plugin.text('radiation_type', 'radiation')?.toLowerCase();
  const sound = given ? given === 'ultrasound' : usual === 'range';
  return {
    outputs: [{ type, topic, radiation: sound ? 'ultrasound' : 'infrared' }],
    frame: plugin.text('frame_name', 'frameName'),
  };
}

function cameraPlugin(plugin: Tracked, sensor: string, hasDepth: boolean): Publishing {
  const camera = plugin.text('camera_name', 'cameraName') ?? sensor.replace(/\W/g, '_');
  const nameTopic = topicNamer(plugin);
  const readTopic = (tag: string, usual: string): string | undefined => {
    const topic = plugin.text(tag) ?? usual;
    return nameTopic(topic.startsWith('/') ? topic : `${camera}/${topic}`);
  };
  const frame = plugin.text('frame_name', 'frameName');
  const image: OutputRequest = {
    type: 'image',
    topic: readTopic('imageTopicName', 'image_raw'),
    infoTopic: readTopic('cameraInfoTopicName', 'camera_info'),
  };
  if (!hasDepth) return { outputs: [image], frame };
  const limit = (name: string, usual: number): number => bounded(plugin, name, METRES, usual);
  return {
    outputs: [
      {
        type: 'depth_image',
        topic: readTopic('depthImageTopicName', 'depth/image_raw'),
        infoTopic: readTopic('depthImageCameraInfoTopicName', 'depth/camera_info'),
      },
      { type: 'point_cloud2', topic: readTopic('pointCloudTopicName', 'points') },
      image,
    ],
    frame,
    depthLimits: {
      rangeMin: limit('min_depth', limit('pointCloudCutoff', 0.4)),
      rangeMax: limit('max_depth', limit('pointCloudCutoffMax', MAX_RANGE)),
    },
  };
}

/** Undefined for a plugin that we do not know. */
export function readPlugin(plugin: Tracked, sensor: string, type: string): Publishing | undefined {
  const file = plugin.element.attribute('filename') ?? '';
  if (file.includes('rmagine') || plugin.one('outputs')) return rmaginePlugin(plugin);
  if (CAMERA_PLUGINS.test(file)) return cameraPlugin(plugin, sensor, type !== 'camera');
  const usual = RAY_PLUGINS.find(([name]) => name.test(file))?.[1];
  return usual && rayPlugin(plugin, usual);
}

/** What Gazebo itself publishes under a sensor's <topic>. */
export function ownOutputs(sensor: Tracked, pattern: RayPattern): OutputRequest[] {
  const topic = checkedTopic(sensor.text('topic'), sensor);
  const type = sensor.element.attribute('type') ?? '';
  const infoTopic = checkedTopic(sensor.one('camera')?.text('camera_info_topic'), sensor);
  if (type === 'sonar') return [{ type: 'range', topic }];
  if (type === 'camera') return [{ type: 'image', topic, infoTopic }];
  if (type.startsWith('segmentation'))
    return [{ type: 'segmentation_image', topic: topic && `${topic}/labels_map`, infoTopic }];
  if (!topic) return [];
  const points: OutputRequest = { type: 'point_cloud2', topic: `${topic}/points` };
  if (type.startsWith('rgbd')) {
    return [
      { type: 'depth_image', topic: `${topic}/depth_image`, infoTopic },
      points,
      { type: 'image', topic: `${topic}/image`, infoTopic },
    ];
  }
  if (pattern.model === 'pinhole') return [{ type: 'depth_image', topic, infoTopic }, points];
  return isFan(pattern) ? [{ type: 'laser_scan', topic }, points] : [points];
}
