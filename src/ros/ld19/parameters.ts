// The names are those of the vendor's ldlidar_stl_ros2 and its linorobot2 fork, where they have one.
import { parameter, type ParametersOf } from '../../runtime/parameters.js';
import { ROBOT_PARAMETERS } from '../parameters/robot-source.js';

const DEGREES = { min: -360, max: 360 };
const METRES = { min: -100, max: 100 };

export const LD19_PARAMETERS = {
  ...ROBOT_PARAMETERS,
  product_name: parameter(
    'string',
    'LDLiDAR_LD19',
    'LD19, LD06, STL-19P or STL-27L, with or without LDLiDAR_.',
  ),
  topic_name: parameter('string', 'scan', 'Where the scans go.'),
  frame_id: parameter(
    'string',
    'base_laser',
    "The scans' frame. With a robot file, its lidar's by default.",
  ),

  comm_mode: parameter('string', 'serial', 'How the bytes come. udp means udp_server.', {
    choices: ['serial', 'udp_server', 'udp', 'udp_client', 'topic'],
  }),
  port_name: parameter('string', '/dev/ttyUSB0', 'With serial: the port, or a link to it.'),
  port_baudrate: parameter('integer', 0, "With serial. 0 means the model's.", {
    min: 0,
    max: 12_000_000,
  }),
  server_ip: parameter(
    'string',
    '127.0.0.1',
    "With udp_server, the address to listen on: 0.0.0.0 hears a board on Wi-Fi. With udp_client, the board's.",
  ),
  server_port: parameter('integer', 8889, 'With udp_server or udp_client.', { min: 1, max: 65535 }),
  raw_scan_topic: parameter('string', 'raw_scan', 'With topic: a UInt8MultiArray of bare bytes.'),

  bins: parameter('integer', 0, "Beams in every scan. 0 means the model's.", {
    min: 0,
    max: 10_000,
  }),
  angle_min: parameter('double', 0, "The first beam's angle in frame_id, in radians.", {
    min: -2 * Math.PI,
    max: 2 * Math.PI,
  }),
  range_min: parameter('double', NaN, "Nearer returns become -Inf. Metres; unset, the model's.", {
    min: 0,
    max: 100,
  }),
  range_max: parameter('double', NaN, "Farther returns become +Inf. Metres; unset, the model's.", {
    min: 0,
    max: 100,
  }),
  laser_scan_dir: parameter('bool', true, 'False mirrors the scan.'),
  upside_down: parameter('bool', false, 'The lidar hangs upside down, while frame_id has z up.'),
  angle_offset: parameter(
    'double',
    0,
    "Where the lidar's front points: degrees counter-clockwise from the x of frame_id.",
    DEGREES,
  ),

  enable_angle_crop_func: parameter(
    'bool',
    false,
    'Blank the sector from angle_crop_min to angle_crop_max.',
  ),
  angle_crop_min: parameter(
    'double',
    0,
    "The lidar's own degrees: clockwise from its front.",
    DEGREES,
  ),
  angle_crop_max: parameter('double', 0, 'Below angle_crop_min, the sector spans 0.', DEGREES),
  angle_crop_sectors: parameter(
    'double_array',
    [],
    'More sectors to blank, always: a min and a max for each.',
    DEGREES,
  ),
  enable_box_crop_func: parameter(
    'bool',
    false,
    'Blank the returns inside a rectangle in frame_id.',
  ),
  x_crop_min: parameter('double', 0, "The rectangle's rear, in metres.", METRES),
  x_crop_max: parameter('double', 0, 'Its front.', METRES),
  y_crop_min: parameter('double', 0, 'Its right.', METRES),
  y_crop_max: parameter('double', 0, 'Its left.', METRES),
};

export type Ld19Parameters = ParametersOf<typeof LD19_PARAMETERS>;
