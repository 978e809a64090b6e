import type { MobileBase } from '../../src/drive/mobile-base.js';
import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import type { NodeContext } from '../../src/runtime/node.js';

/** Says when the robot runs into something. It speaks on wall time, so a fast run cannot flood the log. */
export function logContacts(context: NodeContext, base: MobileBase): void {
  let touched = false;
  let reported = false;
  context.clock.every(CONTROL_PERIOD, 'report', () => void (touched ||= base.contact.touching));
  context.poll(1, () => {
    const { x, y } = base.contact;
    if (touched && !reported)
      context.log.info(`Hit something at (${x.toFixed(2)}, ${y.toFixed(2)}).`);
    [reported, touched] = [touched, false];
  });
}
