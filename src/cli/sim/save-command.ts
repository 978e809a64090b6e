import { dirname } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { addReferences } from '../../core/input-files.js';
import { resolveUserPath } from '../../core/paths.js';
import { checkOutput, writeOutputs } from '../../core/write-file.js';
import { answer } from './action.js';

/** The items of the comment at the top of the file. */
function notesIn(text: string): string[] {
  return [...text.matchAll(/^# - (.*)$/gm)].map(([, note]) => note);
}

export function defineSaveCommand(sim: Command): void {
  sim
    .command('save')
    .description('write the scene, as it is now, to a world file')
    .argument('<file>', 'such as scene.yaml')
    .option('--force', 'replace the file if it exists')
    .action((target: string, { force }: { force?: boolean }, command: Command) => {
      const file = resolveUserPath(target);
      if (!/\.ya?ml$/i.test(file))
        throw new InputError('A world file is YAML.', 'End its name with .yaml.', { file });
      checkOutput(file, { force });
      return answer(command, async (simulation) => {
        const { withRelativePaths } = await import('../../formats/world/write-world-file.js');
        const text = withRelativePaths(await simulation.worldFile(), dirname(file));
        // The scene names its map, meshes and robot files, and is lost without them.
        addReferences(text, dirname(file));
        await writeOutputs([{ file, content: text, force }]);
        const notes = notesIn(text);
        return { json: { file, notes }, text: [`Saved ${file}`, ...notes].join('\n  ') };
      });
    });
}
