import { between } from '../../core/schema.js';
import { faultBlock, topic } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock(
  'message_delay',
  "A topic's messages come late, in order and with their own stamps.",
  {
    topic,
    delay: between(0, 10).default(0.2).describe('Seconds.'),
    jitter: between(0, 10).default(0).describe('Seconds by which that varies, to each side.'),
  },
);

export const messageDelay = defineFault(schema, {
  describe: (fault) =>
    `${fault.topic} comes ${fault.delay}${fault.jitter ? ` ± ${fault.jitter}` : ''} s late`,

  holdup: (active) => {
    const { delay, jitter } = active.fault;
    const noise = active.noise();
    return (now) => {
      noise.seek(now);
      return Math.max(delay + noise.symmetric(jitter), 0);
    };
  },
});
