import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { rayDirections } from '../../raycast/pattern.js';
import { type RayPattern } from '../../model/ray-pattern.js';
import type { Readings } from '../../sensors/readings.js';
import type { StateBlock } from '../state.js';
import { type ActiveFaults, seedFault } from './active-faults.js';
import { faultKind, type RobotFault } from './fault.js';
import type { ScanEffect, ScanPart, ScanTarget } from './kind.js';

type Memos = ReadonlyMap<RobotFault, ScanTarget['memo']>;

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

function copyMemos(memos: Memos): Memos {
  return new Map([...memos].map(([fault, memo]) => [fault, structuredClone(memo)]));
}

/** The faults of one range sensor. */
export class ScanFaults {
  /** While false, nothing here need be called. */
  active = false;
  /** Call it whenever the robot's faults have changed. */
  readonly update: () => void;

  #effects: ScanEffect[] = [];
  #memos: Memos = new Map();
  #part: ScanPart | undefined;

  /** @param source Names the sensor's node. */
  constructor(faults: ActiveFaults, block: StateBlock, source: string, spec: RangeSensorSpec) {
    const { name, pattern } = spec;
    const apply = (known: Memos): Memos => {
      const memos = new Map<RobotFault, ScanTarget['memo']>();
      this.#effects = faults.all.flatMap((entry) => {
        const kind = faultKind(entry.fault);
        if (!kind.scan || !actsOn(targetSensor(entry.fault), spec)) return [];
        const memo = known.get(entry.fault) ?? { rays: 0 };
        memos.set(entry.fault, memo);
        const target = { name, pattern, memo, azimuths: () => rayAzimuths(pattern) };
        return kind.scan(seedFault(entry, source, block.seed), target);
      });
      this.active = this.#effects.length > 0;
      return memos;
    };
    this.update = () => void (this.#memos = apply(this.#memos));
    block.keep({
      save: () => copyMemos(this.#memos),
      restore: (saved) => {
        // The faults themselves may be restored after this, so none of their memos is dropped yet.
        const memos = copyMemos(saved);
        this.#memos = new Map([...memos, ...apply(memos)]);
      },
    });
  }

  /** Of the latest scan: how many more beams its LaserScan has. */
  get extraBeams(): number {
    return this.active ? (this.#part?.extraBeams ?? 0) : 0;
  }

  /** Of the latest scan: the seconds by which its stamp is behind. */
  get lag(): number {
    return this.active ? (this.#part?.lag ?? 0) : 0;
  }

  /** Changes the readings in place. Returns false if they are lost. */
  apply(readings: Readings, sample: number, first = 0): boolean {
    const part = (this.#part ??= { readings, sample, first, lost: false, lag: 0, extraBeams: 0 });
    part.readings = readings;
    part.sample = sample;
    part.first = first;
    part.lost = false;
    part.lag = part.extraBeams = 0;
    for (const effect of this.#effects) effect(part);
    return !part.lost;
  }
}
