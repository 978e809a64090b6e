import { type NoiseOptions, NoiseStream, PER_BIT } from '../math/noise.js';
import { openCircuitVoltage } from './discharge.js';
import type { MotorLoad } from '../drive/gear-motors.js';
import type { Battery } from '../model/robot.js';

/** Above this share of the charge, a dock's current falls in step with what is missing. */
const TAPER_FROM = 0.8;
/** The share of the dock's current that the taper ends on. */
const LEAST_TAPER = 0.1;
/** A dock gives its whole current this long, even to a full pack. Nav2 waits 5 s to see it. */
const ARRIVAL_SECONDS = 10;
/** Peak of the voltmeter's uniform noise. */
const NOISE_VOLTS = 0.01;
const SECONDS_PER_HOUR = 3600;
/** Seconds. The firmware's average keeps 0.9 of itself at 10 Hz; this is that at any rate. */
const AVERAGING_TIME = -0.1 / Math.log(0.9);

/** In the units and signs of sensor_msgs/BatteryState. */
export class BatteryReading {
  /** The lowest since the report before. */
  voltage = 0;
  /** Amperes, negative while discharging. */
  current = 0;
  /** Ampere-hours left. */
  charge = 0;
  /** Ampere-hours when full; by the `voltage` gauge, those times the percentage. */
  capacity = 0;
  /** From 0 to 1. */
  percentage = 0;
}

/** `charge`, the default, knows the true charge. `voltage` guesses it, as the firmware does. */
export type BatteryGauge = 'charge' | 'voltage';

export interface BatteryPackOptions extends NoiseOptions {
  readonly gauge?: BatteryGauge;
  /** Amperes that everything but the motors draws. */
  readonly idleCurrent: number;
}

/** A pack is `full` only on a dock, and `dead` when it is empty and was not swapped. */
export type PackState = 'discharging' | 'charging' | 'full' | 'dead';

/** The firmware's discharge curve. `level` is 0 at the empty voltage and 1 at the full one. */
function percentageAt(level: number): number {
  return Math.min(1, 1.05 * (1 - 1 / (1 + (1.724 * Math.max(level, 0)) ** 5.5)));
}

/** A pack that sags under load, drains, and charges on a dock. */
export class BatteryPack {
  /** The share of the voltage that a fault leaves. */
  voltageLeft = 1;
  readonly #battery: Battery;
  readonly #gauge: BatteryGauge;
  readonly #idleCurrent: number;
  readonly #noise: NoiseStream;
  readonly #noiseVolts: number;
  readonly #reading = new BatteryReading();
  /** Of the voltmeter's samples, one a step. `lowest` is infinite from a report to the next step. */
  readonly #volts = { latest: NaN, lowest: Infinity, average: NaN };
  #state: PackState = 'discharging';
  /** Ampere-hours short of full. */
  #used = 0;
  /** Amperes into the pack. */
  #current = 0;
  #secondsDocked = 0;
  #steps = 0;

  constructor(battery: Battery, options: BatteryPackOptions) {
    this.#battery = battery;
    this.#gauge = options.gauge ?? 'charge';
    this.#idleCurrent = options.idleCurrent;
    this.#noise = new NoiseStream(options.seed, options.source);
    this.#noiseVolts = options.noise ? NOISE_VOLTS : 0;
    this.reset();
  }

  get state(): PackState {
    return this.#state;
  }

  get #openCircuit(): number {
    return openCircuitVoltage(this.#battery, 1 - this.#used / this.#battery.capacity);
  }

  /** Back to the initial charge, at rest and off any dock. */
  reset(): void {
    this.#state = 'discharging';
    this.#used = (1 - this.#battery.initialCharge) * this.#battery.capacity;
    this.#current = -this.#idleCurrent;
    this.#secondsDocked = 0;
    this.#volts.latest = this.#volts.average = this.#openCircuit;
    this.#volts.lowest = Infinity;
  }

  /**
   * Carries `load` for `dt` seconds. A `dock` carries it instead, and charges with up to its
   * `current`. Returns true if the pack ran out and was swapped.
   */
  step(
    dt: number,
    load: Readonly<Pick<MotorLoad, 'current' | 'sag'>>,
    dock?: { readonly current: number },
  ): boolean {
    const { capacity, onEmpty } = this.#battery;
    this.#secondsDocked = dock ? this.#secondsDocked + dt : 0;
    if (dock) this.#charge(dock);
    else {
      this.#state = 'discharging';
      this.#current = -(load.current + this.#idleCurrent);
    }
    this.#used = Math.max(0, this.#used - (this.#current * dt) / SECONDS_PER_HOUR);
    const empty = !dock && this.#used >= capacity;
    const swapped = empty && onEmpty === 'swap';
    if (swapped) this.#used = 0;
    else if (empty) this.#die();

    const volts = this.#volts;
    this.#noise.seek(++this.#steps);
    const error = this.#noise.bits() * PER_BIT * this.#noiseVolts;
    volts.latest =
      (this.#openCircuit * this.voltageLeft) / (1 + this.#battery.sag * load.sag) + error;
    volts.lowest = Math.min(volts.lowest, volts.latest);
    volts.average += (1 - Math.exp(-dt / AVERAGING_TIME)) * (volts.latest - volts.average);
    return swapped;
  }

  #charge(dock: { readonly current: number }): void {
    const taper = this.#used / this.#battery.capacity / (1 - TAPER_FROM);
    const arriving = this.#secondsDocked <= ARRIVAL_SECONDS;
    const share = arriving ? 1 : Math.max(LEAST_TAPER, Math.min(taper, 1));
    this.#state = arriving || this.#used > 0 ? 'charging' : 'full';
    this.#current = this.#state === 'full' ? 0 : share * dock.current;
  }

  #die(): void {
    this.#state = 'dead';
    this.#used = this.#battery.capacity;
    this.#current = 0;
  }

  /**
   * Ends the period whose lowest voltage it gives, so call it on every period, read or not. The
   * next call reuses the object.
   */
  report(): Readonly<BatteryReading> {
    const { emptyVoltage, fullVoltage, capacity } = this.#battery;
    const reading = this.#reading;
    const volts = this.#volts;
    reading.voltage = Math.min(volts.lowest, volts.latest);
    volts.lowest = Infinity;
    reading.current = this.#current;
    reading.charge = capacity - this.#used;
    if (this.#gauge === 'charge') {
      reading.percentage = reading.charge / capacity;
      reading.capacity = capacity;
    } else {
      reading.percentage = percentageAt(
        (volts.average - emptyVoltage) / (fullVoltage - emptyVoltage),
      );
      reading.capacity = capacity * reading.percentage;
    }
    return reading;
  }
}
