import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../core/paths.js';
import { xacroFolder } from '../formats/urdf/xacro.js';
import { buildOnce } from './build-folder.js';
import { runTool, showStep } from './tools.js';

const REQUIREMENTS = packagePath('config/xacro/requirements.txt');

/** Installs xacro into a virtual environment of its own, which needs no ROS 2. */
export function ensureXacro(): Promise<void> {
  const folder = xacroFolder();
  return buildOnce(folder, `${folder}\n${readFileSync(REQUIREMENTS, 'utf8')}`, () =>
    showStep('Installing xacro', async () => {
      // With a ROS 2 sourced, pip would take that one's packages as installed.
      const env = { PYTHONPATH: '' };
      await runTool('python3', ['-m', 'venv', folder], {
        env,
        fix: 'Install Python 3 with its venv module (Debian, Ubuntu: sudo apt install python3-venv).',
      });
      await runTool(
        join(folder, 'bin/python'),
        ['-m', 'pip', 'install', '--no-deps', '--retries=1', '--requirement', REQUIREMENTS],
        { env, fix: 'Check the network, then run "rayrover setup" again.' },
      );
    }),
  );
}
