import { anglesFrom, coordinate, inRadians, namedList } from '../../core/schema.js';
import { forgetSurface } from '../../sensors/readings.js';
import { faultBlock, lidarNamed, percent, sensor, share } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_dropout', 'Scans are lost, or a sector of them has no returns.', {
  sensor,
  probability: share.default(1).describe('That a scan is affected.'),
  sector: namedList(coordinate, 'from, to')
    .refine(anglesFrom(0), `a sector ${inRadians}`)
    .optional()
    .describe("Radians in the sensor's frame, counter-clockwise. Unset, the whole scan."),
});

const TURN = 2 * Math.PI;

function isWithin(azimuth: number, [from, to]: readonly number[]): boolean {
  const past = (angle: number): number => (((angle - from) % TURN) + TURN) % TURN;
  return to - from >= TURN || past(azimuth) <= past(to);
}

export const lidarDropout = defineFault(schema, {
  describe: (fault) =>
    `${lidarNamed(fault)} loses ${fault.sector ? `the sector from ${fault.sector.join(' to ')} rad in ` : ''}${percent(fault.probability)} of its scans`,

  scan: (active, target) => {
    const { probability, sector } = active.fault;
    const noise = active.noise(target.name);
    const blind = sector && target.azimuths().map((azimuth) => Number(isWithin(azimuth, sector)));
    return (part) => {
      noise.seek(part.sample);
      if (noise.uniform() >= probability) return;
      if (!blind) return void (part.lost = true);
      const { readings, first } = part;
      for (let ray = 0; ray < readings.ranges.length; ray++) {
        if (!blind[first + ray]) continue;
        readings.ranges[ray] = Infinity;
        forgetSurface(readings, ray);
      }
    };
  },
});
