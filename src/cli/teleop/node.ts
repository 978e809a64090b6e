import { emitKeypressEvents, type Key } from 'node:readline';
import type { Readable } from 'node:stream';
import { STILL } from '../../math/pose.js';
import { findCommandTopic } from '../../ros/topics/base-topics.js';
import { HeldCommand } from '../../ros/topics/held-command.js';
import { fixed, followRobot } from '../../ros/topics/readout.js';
import type { Time } from '../../runtime/messages.js';
import { splitNodeName } from '../../runtime/names.js';
import { defineNode, type NodeContext, type NodeDefinition } from '../../runtime/node.js';
import { parameter } from '../../runtime/parameters.js';
import { stampSeconds } from '../../runtime/stamps.js';
import { BEST_EFFORT } from '../../runtime/transport.js';

export const TELEOP_HELP = `Each press changes the speed by a step:
  w s  or up, down      faster, slower
  a d  or left, right   turn left, right
  z c                   strafe left, right (mecanum)
  space                 stop
  q    or Ctrl-C        stop and quit
`;

const SEND_SECONDS = 0.05;
const SHOW_SECONDS = 0.1;
/** Zeros sent after a stop. Then we fall silent, so as not to fight whoever else drives. */
const STOP_REPEATS = 3;
const MAX_STEPS = 10;
const STEPS: Partial<Record<string, readonly ['ahead' | 'left' | 'turn', 1 | -1]>> = {
  w: ['ahead', 1],
  up: ['ahead', 1],
  s: ['ahead', -1],
  down: ['ahead', -1],
  a: ['turn', 1],
  left: ['turn', 1],
  d: ['turn', -1],
  right: ['turn', -1],
  z: ['left', 1],
  c: ['left', -1],
};

export interface TeleopConsole {
  /** Keys, as a terminal in raw mode sends them. */
  readonly keys: Readable;
  /** Shows the current state, in place of the last. */
  readonly show: (line: string) => void;
}

/** Called at the first key, when those already on `cmd_vel` have been found. */
function openCommandTopic(context: NodeContext): HeldCommand {
  const found = findCommandTopic(context.graph, splitNodeName(context.name).namespace);
  const topic = context.resolve(found);
  if (context.graph.subscribers(topic).length === 0) {
    context.log.warn(
      `Nobody takes ${topic} yet. Start a robot with "npm start", name its namespace with ` +
        '"--ros-args -r __ns:=/NAME", or practise alone with "rayrover teleop --no-ros".',
    );
  }
  return new HeldCommand(context, found);
}

/** A base on a clock that runs fast would time out between commands sent on wall time alone. */
function followFastClock(context: NodeContext, send: () => void): void {
  if (!context.graph.publishers('/clock').some(({ local }) => !local)) return;
  let sent = 0;
  const tick = ({ clock }: { clock: Time }): void => {
    const now = stampSeconds(clock);
    if (Math.abs(now - sent) < 2 * SEND_SECONDS) return;
    sent = now;
    send();
  };
  context.subscribe('/clock', 'rosgraph_msgs/msg/Clock', tick, BEST_EFFORT);
}

/** A node that drives from a keyboard, which may be in another process. */
export function teleop({ keys, show }: TeleopConsole): NodeDefinition {
  return defineNode({
    name: 'teleop',
    description: 'Drives a robot from the keyboard.',
    parameters: {
      linear_step: parameter('double', 0.1, 'Metres a second, for each press.', { min: 0 }),
      angular_step: parameter('double', 0.3, 'Radians a second, for each press.', { min: 0 }),
    },
    load: () => undefined,

    start(context) {
      const { linear_step: linear, angular_step: angular } = context.parameters;
      const steps = { ahead: 0, left: 0, turn: 0 };
      const twist = { ...STILL };
      let command: HeldCommand | undefined;
      let sendsLeft = 0;

      const send = (): void => {
        // Keys went unheard meanwhile, so the speed may no longer be what the driver wants.
        if (context.clock.stalled && sendsLeft === Infinity) halt();
        if (sendsLeft-- > 0) command?.set(twist);
      };
      const halt = (): void => {
        steps.ahead = steps.left = steps.turn = 0;
        update();
      };
      const update = (): void => {
        twist.vx = steps.ahead * linear;
        twist.vy = steps.left * linear;
        twist.wz = steps.turn * angular;
        sendsLeft = Object.values(steps).some(Boolean) ? Infinity : STOP_REPEATS;
        if (command) return;
        command = openCommandTopic(context);
        followFastClock(context, send);
      };
      const press = (_text: string, { name = '', ctrl }: Key): void => {
        if (name === 'q' || (ctrl && (name === 'c' || name === 'd'))) return context.exit();
        const step = STEPS[name];
        if (name === 'space') return halt();
        if (!step || context.clock.stalled) return;
        const [axis, change] = step;
        steps[axis] = Math.max(-MAX_STEPS, Math.min(steps[axis] + change, MAX_STEPS));
        update();
      };
      const quit = (): void => context.exit();
      emitKeypressEvents(keys);
      keys.on('keypress', press).on('end', quit).on('close', quit);
      context.onStop(() => {
        keys.off('keypress', press).pause();
        command?.set(STILL);
      });

      context.clock.every(SEND_SECONDS, 'control', send);
      const describeRobot = followRobot(context);
      context.poll(SHOW_SECONDS, () => {
        const strafe = steps.left === 0 ? '' : ` ${fixed(twist.vy)} m/s left`;
        show(`${fixed(twist.vx)} m/s${strafe} ${fixed(twist.wz)} rad/s | ${describeRobot()}`);
      });
    },
  });
}
