import { SECOND } from '../../core/time.js';
import type { Turn } from '../../hardware/ld19/scan-assembler.js';
import { blankHeader } from '../../runtime/blank-messages.js';
import type { Clock } from '../../runtime/clock.js';
import type { LaserScan, Time } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Publisher } from '../../runtime/transport.js';
import type { LidarShadowing } from '../../sensors/lidar-shadows.js';
import type { Ld19Parameters } from './parameters.js';
import type { Ld19Settings } from './settings.js';

/** Writes a time on the node's clock, in seconds, as a ROS time. */
function stampAt(clock: Clock, seconds: number, out: Time): void {
  clock.stamp(out);
  const nanoseconds = Math.max(
    -out.sec * SECOND,
    out.nanosec + Math.round(seconds * SECOND) - clock.now,
  );
  const carry = Math.floor(nanoseconds / SECOND);
  out.sec += carry;
  out.nanosec = nanoseconds - carry * SECOND;
}

/** Returns the function that publishes a turn, whose first ray is in seconds on the node's clock. */
export function openScanOutput(
  context: NodeContext<Ld19Parameters>,
  { layout, crop, mask }: Ld19Settings,
): (turn: Turn, firstRay: number) => void {
  const { topic_name: topic, frame_id: frame, angle_min } = context.parameters;
  const { beams } = layout;
  const increment = (2 * Math.PI) / beams;
  const scan: LaserScan = {
    header: blankHeader(frame),
    angle_min,
    // The last beam's, which is the layout that SLAM Toolbox counts right.
    angle_max: angle_min + (beams - 1) * increment,
    angle_increment: increment,
    time_increment: 0,
    scan_time: 0,
    range_min: layout.rangeMin,
    range_max: layout.rangeMax,
    ranges: new Float32Array(beams),
    intensities: new Float32Array(beams),
  };
  const unmasked = mask && context.publisher(`${topic}_raw`, 'sensor_msgs/msg/LaserScan');
  const filtered = context.publisher(topic, 'sensor_msgs/msg/LaserScan');

  const send = (publisher: Publisher<LaserScan>, turn: Turn, filter?: LidarShadowing): void => {
    if (!publisher.wanted) return;
    const { ranges, intensities } = scan;
    crop.mask(turn.ranges, ranges);
    filter?.mask(ranges, ranges);
    for (let beam = 0; beam < beams; beam++) {
      intensities[beam] = Number.isNaN(ranges[beam]) ? 0 : turn.intensities[beam];
    }
    publisher.publish(scan);
  };

  return (turn, firstRay) => {
    stampAt(context.clock, firstRay, scan.header.stamp);
    scan.scan_time = turn.duration;
    // Readers take beam i to be measured i increments after the stamp. An upright lidar measures
    // its last beam first, so any increment but 0 would have them de-skew the wrong way.
    scan.time_increment = layout.mirrored ? turn.duration / beams : 0;
    if (unmasked) send(unmasked, turn);
    send(filtered, turn, mask);
  };
}
