import { FAULT_MESSAGE } from '../../../src/ros/topics/fault-topics.js';
import { launchRobot } from '../../launch/in-process.js';

export const AHEAD = { linear: { x: 0.2, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } };

/** Runs a robot for 3 s that is sent these faults, or texts, at 1 s. */
export function runWith(faults, args = {}, { attach, ...options } = {}) {
  const send = (context) => {
    const publisher = context.publisher('fault', FAULT_MESSAGE);
    const stop = context.clock.every(1, 'control', () => {
      stop();
      for (const one of faults)
        publisher.publish({ data: typeof one === 'string' ? one : JSON.stringify(one) });
    });
    attach?.(context);
  };
  return launchRobot({ duration: 3, ...args }, { ...options, attach: send });
}

export const driving = { command: () => AHEAD };
export const during = (messages) => messages.filter(({ heardAt }) => heardAt >= 1 && heardAt < 2);
export const outside = (messages) => messages.filter(({ heardAt }) => heardAt < 1 || heardAt >= 2);
export const at = (messages, time) => messages.findLast(({ heardAt }) => heardAt <= time + 1e-9);
/** Far quicker to compare than the messages. */
export const bytes = (value) =>
  JSON.stringify(value, (_, one) =>
    ArrayBuffer.isView(one)
      ? Buffer.from(one.buffer, one.byteOffset, one.byteLength).toString('base64')
      : one,
  );
