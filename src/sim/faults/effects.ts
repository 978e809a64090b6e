// What a robot's faults add up to, in its drive and its IMU.
import { DriveFaults } from '../../drive/drive-faults.js';
import type { Imu } from '../../sensors/imu.js';
import type { ActiveFaults } from './active-faults.js';

export function sumDriveFaults(faults: ActiveFaults, wheelCount: number): DriveFaults {
  const drive = new DriveFaults();
  for (const { kind, fault } of faults.all) kind.drive?.(fault, drive, wheelCount);
  return drive;
}

export function biasImu(imu: Imu, faults: ActiveFaults): void {
  faults.watch(() => {
    const offsets = faults.all.map(({ kind, fault }) => kind.imu?.(fault));
    const total = (part: number): number[] =>
      [0, 1, 2].map((axis) => offsets.reduce((sum, one) => sum + (one?.[part][axis] ?? 0), 0));
    imu.setExtraBias(total(0), total(1));
  });
}
