import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { rayDirections, type RayPattern } from '../../raycast/pattern.js';
import { SECOND } from '../../runtime/clock.js';
import type { Time } from '../../runtime/messages.js';
import type { Readings } from '../../sensors/readings.js';
import type { ActiveFaults, AnyActiveFault } from './active-faults.js';
import { faultKind, type RobotFault } from './fault.js';

/** The sensor that a fault acts on. */
export interface Target {
  readonly name: string;
  /** Of a whole scan. */
  readonly pattern: RayPattern;
  /** Each ray's, in the sensor's frame. */
  readonly azimuths: () => Float64Array;
}

/** Some rays of a scan, or all, and what the faults make of that scan. */
export interface ScanPart {
  readings: Readings;
  /** The number of the first of these rays in its scan. */
  first: number;
  /** The scan's number. */
  sample: number;
  lost: boolean;
  /** Seconds by which the stamp is behind. */
  lag: number;
  extraBeams: number;
}

export type ScanEffect = (part: ScanPart) => void;

function isLidar({ pattern, outputs }: RangeSensorSpec): boolean {
  return pattern.model !== 'pinhole' && outputs.some(({ type }) => type !== 'range');
}

function sensorNames({ name, outputs }: RangeSensorSpec): string[] {
  return [name, ...outputs.map(({ topic }) => topic)];
}

function targetSensor(fault: RobotFault): string | undefined {
  return 'sensor' in fault ? fault.sensor : undefined;
}

function actsOn(sensor: string | undefined, spec: RangeSensorSpec): boolean {
  return sensor === undefined ? isLidar(spec) : sensorNames(spec).includes(sensor);
}

/** Refuses a lidar fault that none of these sensors would have. */
export function checkSensor(
  fault: RobotFault,
  sensors: readonly { spec: RangeSensorSpec }[],
): void {
  if (!faultKind(fault).scan) return;
  const sensor = targetSensor(fault);
  if (sensors.some(({ spec }) => actsOn(sensor, spec))) return;
  const names = sensors.flatMap(({ spec }) => sensorNames(spec));
  throw sensor === undefined || names.length === 0
    ? new InputError('The robot has no lidar.', 'Give it one, or name another of its sensors.')
    : new InputError(`The robot has no sensor "${sensor}".`, suggestName(sensor, names));
}

function rayAzimuths(pattern: RayPattern): Float64Array {
  const directions = rayDirections(pattern);
  return new Float64Array(directions.length / 3).map((_, ray) =>
    Math.atan2(directions[3 * ray + 1], directions[3 * ray]),
  );
}

/** The faults of one range sensor. */
export class ScanFaults {
  /** While false, nothing here need be called. */
  active = false;
  #effects = new Map<AnyActiveFault, ScanEffect>();
  #part: ScanPart | undefined;

  constructor(faults: ActiveFaults, spec: RangeSensorSpec, pattern = spec.pattern) {
    const target = { name: spec.name, pattern, azimuths: () => rayAzimuths(pattern) };
    faults.watch(() => {
      const effects = new Map<AnyActiveFault, ScanEffect>();
      for (const one of faults.all) {
        if (one.kind.scan && actsOn(targetSensor(one.fault), spec))
          effects.set(one, this.#effects.get(one) ?? one.kind.scan(one, target));
      }
      this.#effects = effects;
      this.active = effects.size > 0;
    });
  }

  /** Of the latest scan: how many more beams its LaserScan has. */
  get extraBeams(): number {
    return this.active ? (this.#part?.extraBeams ?? 0) : 0;
  }

  /** Changes the readings in place. Returns false if they are lost. */
  apply(readings: Readings, sample: number, first = 0): boolean {
    const part = (this.#part ??= { readings, sample, first, lost: false, lag: 0, extraBeams: 0 });
    part.readings = readings;
    part.sample = sample;
    part.first = first;
    part.lost = false;
    part.lag = part.extraBeams = 0;
    for (const effect of this.#effects.values()) effect(part);
    return !part.lost;
  }

  /** Shifts the latest scan's stamp, but not to before time began. */
  restamp(stamp: Time): void {
    const nanoseconds = stamp.nanosec - Math.round((this.#part?.lag ?? 0) * SECOND);
    const seconds = Math.floor(nanoseconds / SECOND);
    stamp.sec += seconds;
    stamp.nanosec = nanoseconds - seconds * SECOND;
    if (stamp.sec < 0) stamp.sec = stamp.nanosec = 0;
  }
}
