import { faultBlock, percent, share } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock(
  'battery_sag',
  "The pack's voltage falls, and the motors' drive with it.",
  { sag: share.default(0.2).describe('The share of the voltage that is lost.') },
);

export const batterySag = defineFault(schema, {
  describe: (fault) => `the battery sags by ${percent(fault.sag)}`,
  drive: (fault, drive) => void (drive.supply *= 1 - fault.sag),
});
