import { checkWheel, faultBlock, selectWheels, wheel } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock(
  'motor_stall',
  'A wheel is jammed, and its motor draws current against it.',
  { wheel: wheel.describe('A wheel or a side.') },
);

export const motorStall = defineFault(schema, {
  describe: (fault) => `the ${fault.wheel} motor stalls`,
  check: checkWheel,
  drive(fault, { jammed }, robot) {
    for (const slot of selectWheels(fault.wheel, robot)) jammed[slot] = 1;
  },
});
