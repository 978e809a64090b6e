import { SECOND } from '../../../core/time.js';
import { blankHeader, blankTime } from '../../../runtime/blank-messages.js';
import { Barometer } from '../../../sensors/barometer.js';
import { output, runAll } from '../output.js';
import type { BoardSensorKind } from './kind.js';

/** Seconds. */
const PERIOD = 1;

export const barometer: BoardSensorKind = {
  isFitted: ({ has }) => has.barometer,

  open({ model, robot, base: { block }, outlet: ticked, frames, qos, noise, firmware }) {
    const { clock, name } = ticked.context;
    const sensor = new Barometer({
      seed: block.seed,
      noise: noise && !firmware,
      source: `${name}/barometer`,
    });
    const read = (): ReturnType<Barometer['read']> =>
      sensor.read(Math.round(block.age / SECOND / PERIOD));
    const outlet = { ...ticked, stamp: blankTime(), link: undefined, sensor: 'barometer' };
    const header = blankHeader(frames.body, outlet.stamp);
    const [pressureVariance, temperatureVariance] = model.covariances.environment ?? [
      read().pressureVariance,
      read().temperatureVariance,
    ];
    const outputs = [
      output(
        outlet,
        { topic: 'pressure', type: 'sensor_msgs/msg/FluidPressure', qos },
        { header, fluid_pressure: 0, variance: pressureVariance },
        (message) => (message.fluid_pressure = read().pressure),
      ),
      output(
        outlet,
        { topic: 'temperature', type: 'sensor_msgs/msg/Temperature', qos },
        { header, temperature: 0, variance: temperatureVariance },
        (message) => (message.temperature = read().temperature),
      ),
    ];
    clock.every(PERIOD, 'report', () => {
      clock.stamp(outlet.stamp);
      if (robot.isPresent) runAll(outputs);
    });
    return [];
  },
};
