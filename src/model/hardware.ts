// What is known of the physical robot: its board, its lidar's link, and which devices are real.
import type { SourceLocation } from '../core/errors.js';

export const DEVICES = [
  'wheels',
  'imu',
  'magnetometer',
  'barometer',
  'lidar',
  'sonar',
  'battery',
] as const;

export type Device = (typeof DEVICES)[number];

export type DeviceSource = 'simulated' | 'real' | 'absent';

export type Devices = Readonly<Record<Device, DeviceSource>>;

export interface BoardSettings {
  /** Both are in lower case, and empty when the file names none. */
  readonly name: string;
  readonly mcu: string;
  readonly transport: 'serial' | 'udp4';
  readonly serialPort: string;
  readonly baudrate: number;
  readonly udpPort: number;
  readonly console: 'usb' | 'uart0' | undefined;
  readonly domainId: number | undefined;
}

export interface LidarLink {
  /** In lower case; `none` when it is not fitted. */
  readonly model: string;
  readonly commMode: 'serial' | 'topic' | 'udp';
  readonly serialPort: string;
  /** Unless one is given, the driver takes the model's. */
  readonly baudrate: number | undefined;
  readonly udpPort: number;
  readonly rawScanTopic: string;
  /** -1 for none. */
  readonly rxPin: number;
}

/** What a robot file says of the physical robot. */
export interface Hardware {
  /** False for a bare module: a board with nothing wired to it, or no board at all. */
  readonly real: boolean;
  /** The first thing that makes it real. */
  readonly why: { readonly reason: string; readonly location: SourceLocation } | undefined;
  readonly devices: Devices;
  readonly board: BoardSettings;
  readonly lidar: LidarLink;
}
