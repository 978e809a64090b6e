import { faultBlock, percent, share, topic } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('message_loss', "A topic's messages are lost.", {
  topic,
  probability: share.default(1).describe('That a message is lost.'),
});

export const messageLoss = defineFault(schema, {
  describe: (fault) => `${fault.topic} loses ${percent(fault.probability)} of its messages`,

  holdup: (active) => {
    const noise = active.noise();
    return (now) => {
      noise.seek(now);
      return noise.uniform() < active.fault.probability ? Infinity : 0;
    };
  },
});
