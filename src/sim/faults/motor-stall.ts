import { faultBlock, selectWheels, wheel } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock(
  'motor_stall',
  'A wheel is jammed, and its motor draws current against it.',
  { wheel: wheel.describe('A wheel or a side.') },
);

export const motorStall = defineFault(schema, {
  describe: (fault) => `the ${fault.wheel} motor stalls`,
  drive(fault, { jammed }, wheelCount) {
    for (const slot of selectWheels(fault.wheel, wheelCount)) jammed[slot] = 1;
  },
});
