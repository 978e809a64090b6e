import type { FittedSensor, SensorOutput } from '../../model/range-sensor.js';
import { isFan } from '../../raycast/pattern.js';
import { blankHeader } from '../../runtime/blank-messages.js';
import type { Header, LaserScan, MessageType, MessageTypes, Time } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import { type Qos, RELIABLE } from '../../runtime/transport.js';
import {
  cameraIntrinsics,
  DepthPacker,
  imagePacker,
  type PackedImage,
} from '../../sensors/depth-image.js';
import type { LidarShadowing } from '../../sensors/lidar-shadows.js';
import { RangePacker } from '../../sensors/nearest-range.js';
import { CloudPacker, INTENSITY } from '../../sensors/point-cloud.js';
import { PointListPacker } from '../../sensors/point-list.js';
import { cameraInfoTopic } from '../../sensors/range-outputs.js';
import { RangeReadings } from '../../sensors/range-sensor.js';
import type { ScanFaults } from '../../sim/faults/scan-faults.js';
import type { Traffic } from './traffic.js';
import { RadarPacker } from '../../sensors/radar-image.js';

/** A cloud can be megabytes, and DDS keeps this many for a slow subscriber. */
const SENSOR_QOS: Qos = { ...RELIABLE, depth: 5 };

export const OUTPUT_TYPES = {
  laser_scan: 'sensor_msgs/msg/LaserScan',
  point_cloud2: 'sensor_msgs/msg/PointCloud2',
  point_cloud: 'sensor_msgs/msg/PointCloud',
  range: 'sensor_msgs/msg/Range',
  depth_image: 'sensor_msgs/msg/Image',
  image: 'sensor_msgs/msg/Image',
  segmentation_image: 'sensor_msgs/msg/Image',
  radar_image: 'sensor_msgs/msg/Image',
} as const satisfies Record<SensorOutput['type'], MessageType>;

/** A sensor on a running robot, and what is done to its LaserScan on the way out. */
export interface LiveSensor extends FittedSensor {
  readonly shadowing?: LidarShadowing;
  /** Of a return whose material has none. Without it, only such materials give a scan any. */
  readonly intensity?: number;
  /** The range that stands for no return, in place of +Inf. */
  readonly noReturn?: number;
}

/** One topic of a sensor. */
export interface ScanOutput {
  isWanted(): boolean;
  /** Packs and publishes the sensor's latest scan. */
  send(): void;
}

/** `angle_max` is the last beam's, which is the layout that SLAM Toolbox counts right. */
function blankLaserScan({ spec, pattern, ranges }: RangeReadings): Omit<LaserScan, 'header'> {
  if (!isFan(pattern)) throw new TypeError('Only one level row of beams makes a LaserScan.');
  return {
    angle_min: pattern.angleMin,
    angle_max: pattern.angleMin + (pattern.columns - 1) * pattern.angleIncrement,
    angle_increment: pattern.angleIncrement,
    time_increment: spec.skew ? 1 / spec.rate / pattern.columns : 0,
    scan_time: 1 / spec.rate,
    range_min: pattern.rangeMin,
    range_max: pattern.rangeMax,
    ranges,
    intensities: new Float32Array(0),
  };
}

/** The same arc in more or fewer beams, each of which reads as the nearest that was cast. */
function withExtraBeams<Scan extends Omit<LaserScan, 'header'>>(scan: Scan, extra: number): Scan {
  const cast = scan.ranges.length;
  if (extra === 0 || cast < 2) return scan;
  const length = Math.max(cast + extra, 2);
  const stride = (cast - 1) / (length - 1);
  const resample = (values: ArrayLike<number>): Float32Array =>
    new Float32Array(values.length && length).map((_, beam) => values[Math.round(beam * stride)]);
  return {
    ...scan,
    angle_increment: scan.angle_increment * stride,
    time_increment: scan.time_increment * stride,
    ranges: resample(scan.ranges),
    intensities: resample(scan.intensities),
  };
}

/** Returns the function that makes the message of the sensor's latest scan. */
function scanPacker(
  sensor: RangeReadings,
  { shadowing, intensity, noReturn }: Partial<LiveSensor>,
): () => Omit<LaserScan, 'header'> {
  const scan = blankLaserScan(sensor);
  const isPlain = !shadowing?.masks && intensity === undefined && noReturn === undefined;
  const ranges = isPlain ? sensor.ranges : (scan.ranges = sensor.ranges.slice());
  const intensities = new Float32Array(ranges.length);
  if (intensity) scan.intensities = intensities;
  return () => {
    if (shadowing?.masks) shadowing.mask(sensor.ranges, ranges);
    else if (!isPlain) ranges.set(sensor.ranges);
    for (let beam = 0; !isPlain && beam < ranges.length; beam++) {
      if (intensity) intensities[beam] = Number.isFinite(ranges[beam]) ? intensity : 0;
      if (noReturn && ranges[beam] === Infinity) ranges[beam] = noReturn;
    }
    const own = sensor.intensities;
    if (!own) return scan;
    for (let beam = 0; beam < ranges.length; beam++) {
      const usual = Number.isFinite(ranges[beam]) ? (intensity ?? INTENSITY) : 0;
      intensities[beam] = usual && own[beam] >= 0 ? own[beam] : usual;
    }
    scan.intensities = intensities;
    return scan;
  };
}

/** Opens a sensor's topics. Their messages all carry `stamp`, which the caller sets. */
export function openOutputs(
  context: NodeContext,
  sensor: RangeReadings,
  live: LiveSensor,
  stamp: Time,
  faults: ScanFaults,
  traffic: Traffic,
): ScanOutput[] {
  const { frame, opticalFrame } = live;
  /** @param pack Gives the same object each time, refilled. */
  const open = <Type extends MessageType>(
    topic: string,
    type: Type,
    pack: () => Omit<MessageTypes[Type], 'header'>,
    header: Header = blankHeader(frame, stamp),
  ): ScanOutput => {
    const publisher = context.publisher(topic, type, SENSOR_QOS);
    const sink = traffic.through(topic, publisher);
    const part = { header };
    return {
      isWanted: () => publisher.wanted,
      send: () => sink.publish(Object.assign(pack(), part) as MessageTypes[Type]),
    };
  };

  const makePacker = (changes: Partial<LiveSensor>): ReturnType<typeof scanPacker> => {
    const pack = scanPacker(sensor, changes);
    return () => withExtraBeams(pack(), faults.extraBeams);
  };

  /** Images that lie side by side share one CameraInfo. */
  const infoTopics = new Set<string>();
  const openImage = (output: SensorOutput, pack: () => PackedImage): ScanOutput[] => {
    const header = blankHeader(opticalFrame, stamp);
    const infoTopic = cameraInfoTopic(output);
    const info = cameraIntrinsics(sensor.pattern);
    const opened = infoTopics.has(infoTopic)
      ? []
      : [open(infoTopic, 'sensor_msgs/msg/CameraInfo', () => info, header)];
    infoTopics.add(infoTopic);
    return [...opened, open(output.topic, 'sensor_msgs/msg/Image', pack, header)];
  };
  const openOutput = (output: SensorOutput): ScanOutput[] => {
    const { type, topic, layout = 'organized', radiation } = output;
    switch (type) {
      case 'laser_scan': {
        const scan = open(topic, OUTPUT_TYPES[type], makePacker(live));
        if (!live.shadowing?.masks) return [scan];
        const unmasked = makePacker({ ...live, shadowing: undefined });
        return [open(`${topic}_raw`, OUTPUT_TYPES[type], unmasked), scan];
      }
      case 'point_cloud2': {
        const packer = new CloudPacker(sensor, layout);
        return [open(topic, OUTPUT_TYPES[type], () => packer.pack())];
      }
      case 'point_cloud': {
        const packer = new PointListPacker(sensor);
        return [open(topic, OUTPUT_TYPES[type], () => packer.pack())];
      }
      case 'range': {
        const packer = new RangePacker(sensor, radiation);
        return [open(topic, OUTPUT_TYPES[type], () => packer.pack())];
      }
      case 'depth_image': {
        const packer = new DepthPacker(sensor);
        return openImage(output, () => packer.pack());
      }
      case 'radar_image': {
        const packer = new RadarPacker(blankLaserScan(sensor));
        return [open(topic, OUTPUT_TYPES[type], () => packer.pack())];
      }
      case 'image':
      case 'segmentation_image':
        return openImage(output, imagePacker(sensor, type === 'image' ? 'rgb8' : 'mono16'));
    }
  };
  return sensor.spec.outputs.flatMap(openOutput);
}
