import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { parseConditions } from '../../formats/world/conditions-schema.js';
import { CONDITIONS } from '../../world/conditions.js';
import { answer } from './action.js';

export function defineEnvironmentCommand(sim: Command): void {
  sim
    .command('environment')
    .description('show the waves, current and wind, or change them')
    .argument('[settings...]', `KEY=VALUE, of ${Object.keys(CONDITIONS).join(', ')}`)
    .action((settings: string[], _: object, command: Command) => {
      const entries = settings.map((setting) => {
        const [, key, value] = /^(\w+):?=(.*)$/s.exec(setting) ?? [];
        if (key) return [key, value];
        throw new InputError(
          `"${setting}" is not a setting.`,
          'Write KEY=VALUE, as in wind_speed=5.',
        );
      });
      const changes = parseConditions(JSON.stringify(Object.fromEntries(entries)));
      return answer(command, async (simulation) => {
        const conditions = await simulation.environment(changes);
        const lines = Object.entries(conditions).map(([key, value]) => `${key}: ${value}`);
        return { json: conditions, text: lines.join('\n') };
      });
    });
}
