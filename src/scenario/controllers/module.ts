import { path } from '../../core/schema.js';
import { resolveUserPath } from '../../core/paths.js';
import { MEBIBYTE, readUserFile } from '../../core/read-file.js';
import { defineController } from './kind.js';
import { lockstepKeys, startLockstep } from './lockstep.js';
import { linkToModule } from './module-link.js';

/**
 * It gets a process and not a thread. A thread cannot be ended inside a blocking call, and takes
 * the whole run with it when native code crashes.
 */
export const userModule = defineController(
  'module',
  'A TypeScript or JavaScript file with init, update and close.',
  { file: path.describe("The module, from the scenario's folder."), ...lockstepKeys },
  async (settings, robot, run) => {
    const file = resolveUserPath(settings.file, run.folder);
    readUserFile(file, { kind: 'controller', maxBytes: 4 * MEBIBYTE });
    const link = await linkToModule(file, run.folder, run.context.log);
    return startLockstep(link, settings, robot, run);
  },
);
