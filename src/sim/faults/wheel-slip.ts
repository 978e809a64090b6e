import { checkWheel, faultBlock, percent, selectWheels, share, wheel } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('wheel_slip', 'Wheels turn, but move the robot less.', {
  wheel: wheel.optional().describe('A wheel or a side. Unset, all.'),
  slip: share.default(0.5).describe('The share of their turning that is lost.'),
});

export const wheelSlip = defineFault(schema, {
  describe: (fault) =>
    `${fault.wheel ? `the ${fault.wheel} wheel slips` : 'the wheels slip'} by ${percent(fault.slip)}`,
  check: checkWheel,
  drive(fault, { grip }, robot) {
    for (const slot of selectWheels(fault.wheel, robot)) grip[slot] *= 1 - fault.slip;
  },
});
