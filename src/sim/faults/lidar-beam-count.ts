import { whole } from '../../core/schema.js';
import { faultBlock, lidarNamed, sensor } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_beam_count', 'The number of beams differs from scan to scan.', {
  sensor,
  spread: whole(1, 1000).default(5).describe('The most beams more or fewer.'),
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
