// The faults of the Sim MCU and of its link to the agent.
import { faultBlock, percent, share } from './fields.js';
import { defineFault } from './kind.js';

export const boardReset = defineFault(
  faultBlock('board_reset', 'The Sim MCU reboots. With a duration, it is off for that long.', {}),
  {
    describe: () => 'the board is reset',
    listedFor: 1,
    resetsBoard: true,
    link:
      ({ fault }) =>
      (bytes) =>
        fault.duration === undefined ? bytes : undefined,
  },
);

export const linkCut = defineFault(
  faultBlock('link_cut', 'Nothing passes between the Sim MCU and its agent.', {}),
  { describe: () => "the board's link is cut", link: () => () => undefined },
);

export const linkGarble = defineFault(
  faultBlock('link_garble', 'Bits flip between the Sim MCU and its agent.', {
    probability: share.default(0.001).describe('That a byte is damaged.'),
  }),
  {
    describe: (fault) => `the board's link garbles ${percent(fault.probability)} of its bytes`,

    link(active) {
      const noise = active.noise();
      let count = 0;
      return (bytes) => {
        noise.seek(count++);
        const isHit = (): boolean => noise.uniform() < active.fault.probability;
        return Uint8Array.from(bytes, (byte) =>
          isHit() ? byte ^ (1 << Math.floor(8 * noise.uniform())) : byte,
        );
      };
    },
  },
);
