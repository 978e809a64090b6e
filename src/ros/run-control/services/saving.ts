import { errorMessage, Failure } from '../../../core/errors.js';
import type { NodeContext } from '../../../runtime/node.js';
import { RunControl } from '../run-control.js';

/** The standard has no service for this. */
export function serveSaving(context: NodeContext, control: RunControl): void {
  context.service('get_world_file', 'std_srvs/srv/Trigger', async () => {
    try {
      return { success: true, message: await control.worldFile() };
    } catch (error) {
      const message =
        error instanceof Failure ? `${error.problem} ${error.fix}` : errorMessage(error);
      return { success: false, message };
    }
  });
}
