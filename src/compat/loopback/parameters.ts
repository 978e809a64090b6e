// Those before rayrover's own have the names and the defaults of nav2_loopback_sim.
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { ROBOT_PARAMETERS } from '../../ros/parameters/robot-source.js';
import { START_PARAMETERS, WORLD_PARAMETERS } from '../../ros/parameters/world-source.js';
import { CASTING_PARAMETERS } from '../../ros/topics/range-topics.js';
import { RUN_PARAMETERS } from '../../ros/topics/sim-clock.js';
import type { NodeContext, NodeParameters } from '../../runtime/node.js';
import { parameter, type ParameterSpec } from '../../runtime/parameters.js';

function period(seconds: number, description: string): ParameterSpec<'double'> {
  return parameter('double', seconds, description, { min: 0.001, max: 10 });
}

export const LOOPBACK_PARAMETERS = {
  update_duration: period(
    0.01,
    `Seconds between transforms. The motors' PID keeps its ${CONTROL_PERIOD} s.`,
  ),
  odom_publish_dur: period(NaN, 'Seconds between odometry messages. Unset, update_duration.'),
  scan_publish_dur: period(0.1, 'Seconds between scans.'),
  base_frame_id: parameter('string', 'base_footprint', 'The frame that odometry moves.'),
  odom_frame_id: parameter('string', 'odom', "Odometry's frame."),
  map_frame_id: parameter('string', 'map', "The map's frame."),
  scan_frame_id: parameter(
    'string',
    'base_scan',
    "The scan's frame. Its place comes from /tf_static.",
  ),
  publish_map_odom_tf: parameter(
    'bool',
    true,
    'Publish map to odom. Turn it off under AMCL or SLAM.',
  ),
  publish_clock: parameter(
    'bool',
    true,
    "Publish /clock: simulated time with use_sim_time, else the system's.",
  ),
  publish_scan: parameter('bool', true, 'False leaves the lidar out.'),
  speed_factor: parameter('double', 1, 'A factor on real time. Any but 1 implies simulated time.', {
    min: 0.001,
    live: true,
  }),
  enable_stamped_cmd_vel: parameter(
    'string',
    'auto',
    'TwistStamped (true), Twist (false), or as the publishers send (auto).',
    { choices: ['auto', 'true', 'false'] },
  ),
  scan_range_min: parameter('double', 0.05, 'Metres.', { min: 0 }),
  scan_range_max: parameter('double', 30, 'Metres.', { min: 0.2 }),
  scan_angle_min: parameter('double', -Math.PI, "The first beam's angle, in radians."),
  scan_angle_max: parameter('double', Math.PI, 'The angle before which the beams end.'),
  scan_angle_increment: parameter('double', 0.0261, 'Radians between beams.', { min: 1e-5 }),
  scan_use_inf: parameter(
    'bool',
    true,
    'No return is +Inf, or else 0.1 m short of scan_range_max.',
  ),
  scan_noise_std: parameter('double', 0.01, "The ranges' standard deviation, in metres.", {
    min: 0,
    max: 10,
  }),
  map_service: parameter(
    'string',
    '/map_server/map',
    'Where to get the map, unless a world is named.',
  ),
  cmd_vel_timeout: parameter('double', 1, 'Seconds from the last command until the robot stops.', {
    min: CONTROL_PERIOD,
    live: true,
  }),
  ...ROBOT_PARAMETERS,
  ...CASTING_PARAMETERS,
  ...WORLD_PARAMETERS,
  ...START_PARAMETERS,
  ...RUN_PARAMETERS,
};

export type LoopbackParameters = NodeParameters<typeof LOOPBACK_PARAMETERS>;
export type LoopbackContext = NodeContext<LoopbackParameters>;
