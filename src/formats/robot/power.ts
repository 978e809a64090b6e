// The pack, and what draws from it.
import { packVoltageRange } from '../../power/discharge.js';
import type { Battery } from '../../model/robot.js';
import type { Controller } from './schema.js';
import type { Warn } from './source.js';

const USUAL_CAPACITY = 5;
/** A full voltage this much off that of its cells, as a share, is another pack's. */
const CELL_TOLERANCE = 0.12;

export function readBattery({ pins: { battery: pack }, simulation }: Controller): Battery {
  const ofCells = packVoltageRange(pack.chemistry, pack.cells);
  const { min_v: emptyVoltage = ofCells.emptyVoltage, max_v: fullVoltage = 0 } = pack;
  return {
    ...(fullVoltage > emptyVoltage ? { emptyVoltage, fullVoltage } : ofCells),
    chemistry: pack.chemistry,
    capacity: pack.capacity_ah || USUAL_CAPACITY,
    initialCharge: pack.initial_charge,
    onEmpty: pack.on_empty,
    sag: simulation.battery_sag,
    sagTime: simulation.battery_sag_tau_ms / 1000,
    affectsMotors: simulation.charge_affects_motors,
    draws: {
      board: simulation.board_amps,
      imu: simulation.imu_amps,
      magnetometer: simulation.mag_amps,
      barometer: simulation.env_amps,
      payload: simulation.payload_amps,
    },
  };
}

export function warnOfCells({ pins }: Controller, battery: Battery, warn: Warn): void {
  const { cells } = pins.battery;
  if (cells === undefined) return;
  const { fullVoltage } = packVoltageRange(battery.chemistry, cells);
  if (Math.abs(battery.fullVoltage / fullVoltage - 1) <= CELL_TOLERANCE) return;
  warn(
    'base_controller.pins.battery.cells',
    `"cells: ${cells}" gives ${fullVoltage} V when full, but "max_v" wins with ` +
      `${battery.fullVoltage} V. Remove "min_v" and "max_v", or correct them.`,
  );
}
