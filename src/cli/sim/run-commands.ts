import type { Command } from 'commander';
import type { Simulation } from '../../api/simulation.js';
import { WORLD_HELP } from '../options.js';
import { type Answer, answer } from './action.js';
import { parseSteps } from './arguments.js';
import { table } from './text.js';

type Change = (simulation: Simulation) => Promise<void>;

async function askState(simulation: Simulation): Promise<Answer> {
  const [state, world = null] = [await simulation.state(), await simulation.world()];
  const { time } = simulation;
  return {
    json: { state, time, world },
    text: world === null ? 'no world' : `${state} at ${time.toFixed(2)} s in ${world}`,
  };
}

function change(command: Command, make: Change): Promise<void> {
  return answer(command, async (simulation) => {
    await make(simulation);
    return askState(simulation);
  });
}

/** The commands for the run as a whole. Each that changes it prints the state that results. */
export function defineRunCommands(sim: Command): void {
  const plain = (name: string, description: string, make: Change): Command =>
    sim
      .command(name)
      .description(description)
      .action((_, command: Command) => change(command, make));

  sim
    .command('features')
    .description('list what the simulator supports, and what it spawns by name')
    .action((_, command: Command) =>
      answer(command, async (simulation) => {
        const { features, spawnFormats } = await simulation.features();
        const spawnables = await simulation.spawnables();
        const rows = spawnables.map(({ uri, description }) => [`  ${uri}`, description]);
        return {
          json: { features, spawn_formats: spawnFormats, spawnables },
          text: [
            'Features:',
            ...features.map((feature) => `  ${feature}`),
            `Spawns ${spawnFormats.join(', ')}, and by name:`,
            table(rows, '  nothing'),
          ].join('\n'),
        };
      }),
    );
  plain('state', 'show the state, the time and the world', () => Promise.resolve());
  plain('play', 'let time run', (simulation) => simulation.play());
  plain('pause', 'hold time', (simulation) => simulation.pause());
  plain('stop', 'pause, and reset everything', (simulation) => simulation.stop());
  sim
    .command('quit')
    .description('end the simulation')
    .action((_, command: Command) =>
      answer(command, async (simulation) => {
        await simulation.quit();
        return { json: { state: 'quitting' }, text: 'quitting' };
      }),
    );
  sim
    .command('step')
    .description('run ticks of 20 ms, while paused')
    .argument('[n]', 'how many', parseSteps, 1)
    .action((steps: number, _, command: Command) =>
      change(command, (simulation) => simulation.step(steps)),
    );
  sim
    .command('speed')
    .description('show or set how fast it plays')
    .argument('[factor]', 'on real time, or max')
    .action((factor: string | undefined, _, command: Command) =>
      answer(command, async (simulation) => {
        if (factor !== undefined) await simulation.setSpeed(factor);
        const speed = await simulation.speed();
        return { json: { speed }, text: String(speed) };
      }),
    );
  sim
    .command('reset')
    .description('put all back as it began, and delete what was spawned')
    .option('--time', 'turn simulated time back to zero too')
    .action(({ time }: { time?: boolean }, command: Command) =>
      change(command, (simulation) => simulation.reset({ time })),
    );
  sim
    .command('worlds')
    .description('list the built-in worlds')
    .action((_, command: Command) =>
      answer(command, async (simulation) => {
        const worlds = await simulation.worlds();
        return { json: worlds, text: worlds.map(({ uri }) => uri).join('\n') };
      }),
    );
  sim
    .command('load')
    .description('move the robots to another world, and stop')
    .argument('<world>', WORLD_HELP)
    .option('--allow-missing', 'leave out the models and meshes that are missing')
    .action((world: string, options: { allowMissing?: boolean }, command: Command) =>
      change(command, (simulation) => simulation.loadWorld(world, options)),
    );
  plain('unload', 'remove the world and all in it', (simulation) => simulation.unloadWorld());
}
