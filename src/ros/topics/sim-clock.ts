// The node that owns simulated time: sim_world, or a base that runs without one.
import { InputError } from '../../core/errors.js';
import { SECOND } from '../../core/time.js';
import { blankTime } from '../../runtime/blank-messages.js';
import type { NodeContext } from '../../runtime/node.js';
import { parameter } from '../../runtime/parameters.js';
import { RELIABLE } from '../../runtime/transport.js';

/** Seconds of simulated time. It is the resolution of every other node's timers. */
const CLOCK_PERIOD = 0.01;
/** Wall seconds between repeats of a time that stands still, for nodes that start meanwhile. */
const REPEAT_SECONDS = 0.1;
/** Seconds: about as long as the clock counts exact nanoseconds. */
const MAX_DURATION = 9e6;
/** Any less stands as still, and would overflow the clock. */
const MIN_SPEED = 1e-9;

export const RUN_PARAMETERS = {
  speed: parameter('string', '1', 'With use_sim_time: a factor on real time, or max.'),
  duration: parameter('double', NaN, 'Exit after this many seconds on the clock.', {
    min: 0.001,
    max: MAX_DURATION,
  }),
};

export const CLOCK_PARAMETERS = {
  publish_clock: parameter('bool', false, 'With use_sim_time and no sim_world: drive /clock.'),
  ...RUN_PARAMETERS,
};

/** Reads `max` as Infinity. */
export function parseSpeed(
  text: string,
  fix = 'Give a factor on real time, such as speed:=5 or speed:=0.5, or speed:=max.',
): number {
  const speed = text.toLowerCase() === 'max' ? Infinity : Number(text);
  if (speed > 0) return Math.max(speed, MIN_SPEED);
  throw new InputError(`"speed" must be a number above 0, or max, but is "${text}".`, fix);
}

/** The speed at which to drive simulated time, or undefined on wall time. */
export function readSpeed(parameters: {
  readonly speed: string;
  readonly use_sim_time: boolean;
}): number | undefined {
  const speed = parseSpeed(parameters.speed);
  if (parameters.use_sim_time) return speed;
  if (speed === 1) return undefined;
  throw new InputError(
    `speed:=${parameters.speed} needs simulated time.`,
    'Set use_sim_time:=true on this node and on all the others.',
  );
}

export function repeatWhilePaused(context: NodeContext, publish: () => void): void {
  let last = -1;
  context.poll(REPEAT_SECONDS, () => {
    const { standing, now } = context.clock;
    if (standing && now === last) publish();
    last = now;
  });
}

export function publishClock(context: NodeContext): void {
  const publisher = context.publisher('/clock', 'rosgraph_msgs/msg/Clock', {
    ...RELIABLE,
    depth: 1,
  });
  const message = { clock: blankTime() };
  const publish = (): void => {
    if (!publisher.wanted) return;
    context.clock.stamp(message.clock);
    publisher.publish(message);
  };
  context.clock.every(CLOCK_PERIOD, 'clock', publish);
  repeatWhilePaused(context, publish);
}

/** Drives and publishes time if there is a `speed`, and ends the node after its `duration`. */
export function runClock(
  context: NodeContext<{ readonly duration: number }>,
  speed: number | undefined,
): void {
  const { duration } = context.parameters;
  if (speed !== undefined) {
    context.clock.drive(speed);
    publishClock(context);
  }
  if (!(duration > 0)) return;
  const { clock } = context;
  // Asked for again when the instant has come, so that it runs after all else that is due then.
  const end = clock.now + Math.round(duration * SECOND);
  clock.at(end, 'end', () => void clock.at(end, 'end', () => context.exit()));
}
