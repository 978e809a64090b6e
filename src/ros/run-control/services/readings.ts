import { errorMessage } from '../../../core/errors.js';
import type { NodeContext } from '../../../runtime/node.js';
import type { RunControl } from '../run-control.js';

/** The standard has no service for this. */
export function serveReadings(context: NodeContext, control: RunControl): void {
  context.service('send_readings', 'std_srvs/srv/Trigger', () =>
    control.sendReadings().then(
      () => ({ success: true, message: '' }),
      (error: unknown) => ({ success: false, message: errorMessage(error) }),
    ),
  );
}
