import { z } from 'zod';
import { numeric } from '../../formats/yaml/validate.js';
import type { LaserScan } from '../../runtime/messages.js';
import { faultBlock, lidarNamed, sensor } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_beam_count', 'The number of beams differs from scan to scan.', {
  sensor,
  spread: numeric(z.int().min(1).max(1000)).default(5).describe('The most beams more or fewer.'),
});

export const lidarBeamCount = defineFault(schema, {
  describe: (fault) => `the beam count of ${lidarNamed(fault)} varies by ${fault.spread}`,

  scan: (active, { name }) => {
    const { spread } = active.fault;
    const noise = active.noise(name);
    return (part) => {
      noise.seek(part.sample);
      part.extraBeams += Math.floor(noise.uniform() * (2 * spread + 1)) - spread;
    };
  },
});

/** The same arc in more or fewer beams, each of which reads as the nearest that was cast. */
export function withExtraBeams<Scan extends Omit<LaserScan, 'header'>>(
  scan: Scan,
  extra: number,
): Scan {
  const cast = scan.ranges.length;
  if (extra === 0 || cast < 2) return scan;
  const length = Math.max(cast + extra, 2);
  const stride = (cast - 1) / (length - 1);
  const resample = (values: ArrayLike<number>): Float32Array =>
    new Float32Array(values.length && length).map((_, beam) => values[Math.round(beam * stride)]);
  return {
    ...scan,
    angle_increment: scan.angle_increment * stride,
    time_increment: scan.time_increment * stride,
    ranges: resample(scan.ranges),
    intensities: resample(scan.intensities),
  };
}
