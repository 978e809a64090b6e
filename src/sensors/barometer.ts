import { type NoiseOptions, NoiseStream } from '../math/noise.js';

/** Pascals and degrees Celsius. The deviations are of the order of a BMP280's. */
const PRESSURE = { mean: 101_325, deviation: 2 };
const TEMPERATURE = { mean: 25, deviation: 0.01 };

export class BarometerReading {
  /** Pascals. */
  pressure = PRESSURE.mean;
  /** Degrees Celsius. */
  temperature = TEMPERATURE.mean;
  pressureVariance = 0;
  temperatureVariance = 0;
}

/** A barometer and thermometer in still air at sea level. Without noise, its variances are 0. */
export class Barometer {
  readonly #noise: NoiseStream | undefined;
  readonly #reading = new BarometerReading();

  constructor({ seed, source, noise }: NoiseOptions) {
    if (!noise) return;
    this.#noise = new NoiseStream(seed, source);
    this.#reading.pressureVariance = PRESSURE.deviation ** 2;
    this.#reading.temperatureVariance = TEMPERATURE.deviation ** 2;
  }

  /** @param sample The reading's number, which keys its noise. The next call reuses the object. */
  read(sample: number): Readonly<BarometerReading> {
    const reading = this.#reading;
    const noise = this.#noise;
    if (!noise) return reading;
    noise.seek(sample);
    reading.pressure = PRESSURE.mean + PRESSURE.deviation * noise.normal();
    reading.temperature = TEMPERATURE.mean + TEMPERATURE.deviation * noise.normal();
    return reading;
  }
}
