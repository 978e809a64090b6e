// Which devices a robot file describes, and whether each is real or simulated.
import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import { type Device, type Devices, DEVICES, type DeviceSource } from '../../model/hardware.js';
import type { YamlFile } from '../../core/validate.js';
import { locateKey } from './keys.js';
import type { Controller } from './schema.js';

/** The key under `sensors` that simulates each device. */
export const SIM_FLAGS = {
  wheels: 'use_sim_wheel',
  imu: 'use_sim_imu',
  magnetometer: 'use_sim_mag',
  barometer: 'use_sim_env',
  lidar: 'use_sim_ld19',
  sonar: 'use_sim_sonar',
  battery: 'use_sim_battery',
} as const satisfies Record<Device, keyof Controller['sensors']>;

const NOT_FITTED = /^(|none|null|off|disable)$/;
const USUAL_LIDAR = 'ld19';
const LIDAR_PRESETS: Partial<Record<string, string>> = { a1: 'rplidar_a1', stl27l: 'stl27l' };
const LIDAR_MODELS = [
  ...'ld19 ld06 ld14 ld14p stl27l a1 a2 a2m7 a2m8 a2m12 a3 c1 s1 s2 s3 xv11 ydlidar'.split(' '),
  ...'g1 g2 g4 g6 gs2 gs5 tea tg tmini tmini_plus_sh x2 x3 x4 x4_pro sdm15'
    .split(' ')
    .map((model) => `ydlidar_${model}`),
];

export function mapDevices<Value>(compute: (device: Device) => Value): Record<Device, Value> {
  return Object.fromEntries(DEVICES.map((device) => [device, compute(device)])) as Record<
    Device,
    Value
  >;
}

export function isWired(pin: number | string | undefined): boolean {
  return typeof pin === 'string' ? !NOT_FITTED.test(pin.toLowerCase()) : (pin ?? -1) >= 0;
}

const lowerName = (part: string | undefined): string | undefined => part?.trim().toLowerCase();
const isNone = (part: string | undefined): boolean => NOT_FITTED.test(lowerName(part) ?? 'unset');
const isChip = (part: string | undefined): boolean =>
  !isNone(part) && !['sim', 'auto', undefined].includes(lowerName(part));

/** In lower case, or `none`. */
export function readLidarModel({ lidar }: Controller, yaml: YamlFile): string {
  const model = lowerName(lidar.model) ?? USUAL_LIDAR;
  if (isNone(model)) return 'none';
  if (LIDAR_MODELS.includes(model)) return model;
  throw new InputError(
    `"${model}" is no lidar model that we know.`,
    `${suggestName(model.replace(/^(rp|sl|ld)lidar[ _]?/, ''), LIDAR_MODELS)} ` +
      'Any other sensor goes under "range_sensors".',
    locateKey(yaml, 'base_controller.lidar.model'),
  );
}

/** The sensor preset that simulates a model. */
export function lidarPreset(model: string): string {
  return LIDAR_PRESETS[model] ?? USUAL_LIDAR;
}

export function readDeviceFlag(
  { sensors, lidar }: Controller,
  device: Device,
): boolean | undefined {
  return (device === 'lidar' ? lidar.use_sim_ld19 : undefined) ?? sensors[SIM_FLAGS[device]];
}

/** The real parts that the file speaks of, whatever is simulated in their place. */
function findRealParts(controller: Controller): Record<Device, boolean> {
  const { sensors, lidar, pins } = controller;
  const hasLidar = lidar.model ?? lidar.comm_mode ?? lidar.serial_port ?? lidar.udp_port;
  return {
    wheels: true,
    // With none named, the board looks for one on its bus.
    imu: !isNone(sensors.imu) && lowerName(sensors.imu) !== 'sim',
    magnetometer: isChip(sensors.mag),
    barometer: isChip(sensors.env),
    lidar: hasLidar !== undefined && !isNone(lidar.model),
    sonar: isWired(pins.sonar.trigger) && isWired(pins.sonar.echo),
    battery: isWired(pins.battery.pin) || isChip(sensors.current),
  };
}

function withoutLoneMagnetometer<Value>(
  devices: Record<Device, Value>,
  none: Value,
): typeof devices {
  return devices.imu === none ? { ...devices, magnetometer: none } : devices;
}

/** A bare module has every device that is not switched off. A vehicle has only an IMU unless it asks. */
export function findBareDevices(
  controller: Controller,
  isVehicle = false,
): Record<Device, boolean> {
  const has = mapDevices(
    (device) =>
      device === 'wheels' ||
      (readDeviceFlag(controller, device) ??
        (!isVehicle || device === 'imu' || device === 'magnetometer')),
  );
  has.imu &&= readDeviceFlag(controller, 'imu') ?? !isNone(controller.sensors.imu);
  has.lidar &&= !isNone(controller.lidar.model);
  return withoutLoneMagnetometer(has, false);
}

/** With simulation turned off. A bare module's lidar and IMU are taken to have been fitted. */
export function findRealDevices(controller: Controller, isReal: boolean): Devices {
  const parts = findRealParts(controller);
  if (!isReal) parts.lidar ||= findBareDevices(controller).lidar;
  if (!isReal && controller.sensors.imu === undefined) parts.imu = findBareDevices(controller).imu;
  return withoutLoneMagnetometer(
    mapDevices((device) => (parts[device] ? 'real' : 'absent')),
    'absent',
  );
}

/** As the `use_sim_*` flags have it. A bare module that says nothing of its wheels simulates all. */
export function readDevices(controller: Controller, isReal: boolean): Devices {
  const { sensors, lidar } = controller;
  if (!isReal && sensors.use_sim_wheel === undefined && !isChip(sensors.imu)) {
    const has = findBareDevices(controller);
    return mapDevices((device) => (has[device] ? 'simulated' : 'absent'));
  }
  const parts = findRealParts(controller);
  const simulated = mapDevices((device) => readDeviceFlag(controller, device) ?? false);
  const saysSim = (part: string | undefined): boolean => lowerName(part) === 'sim';
  simulated.imu =
    sensors.use_sim_imu ?? (saysSim(sensors.imu) || (!sensors.imu && simulated.wheels));
  simulated.magnetometer = sensors.use_sim_mag ?? saysSim(sensors.mag);
  simulated.lidar &&= !isNone(lidar.model);
  simulated.sonar = (sensors.use_sim_sonar ?? true) && simulated.lidar && !parts.sonar;
  parts.imu &&= sensors.imu !== undefined || !simulated.wheels;
  const findSource = (device: Device): DeviceSource => {
    if (simulated[device]) return 'simulated';
    return parts[device] ? 'real' : 'absent';
  };
  return withoutLoneMagnetometer(mapDevices(findSource), 'absent');
}
