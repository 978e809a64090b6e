import { existsSync } from 'node:fs';
import { resolveUserPath } from '../../src/core/paths.js';
import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import { builtInRobots } from '../../src/formats/robot/find-file.js';
import { SPAWNABLE_PROPS } from '../../src/formats/world/load-prop.js';
import { loadWorld, worldNames } from '../../src/formats/world/load-world.js';
import { refuseMissingAssets, refuseOmissions } from '../../src/formats/world/prop-error.js';
import { SECOND } from '../../src/runtime/clock.js';
import { nameIn } from '../../src/runtime/names.js';
import {
  type EntityInfo,
  type EntityReport,
  type EntityState,
  type LoadRequest,
  type ResetScope,
  type Resource,
  type RunState,
  type SimControl,
  SimError,
  type SpawnRequest,
  type StepOptions,
} from '../../src/sim/control.js';
import { boxOfMeshes } from '../../src/world/bounds.js';
import type { NamedPose } from '../../src/world/population.js';
import { type Cast, refusing } from './cast.js';
import type { Entity } from './entity.js';
import type { WorldContext } from './parameters.js';
import type { Stage } from './stage.js';

/** Nanoseconds in one step. */
export const TICK = Math.round(CONTROL_PERIOD * SECOND);
/** A long run of steps reports its progress this often, at the least. */
const PROGRESS_REPORTS = 100;
const MAX_STEPS_UNREPORTED = 500;

function reportEntity({ name, info, pose, twist, body }: Entity): EntityReport {
  return { name, ...info, pose, twist: { ...twist }, bounds: boxOfMeshes([body.shape.mesh]) };
}

/** Carries out requests on the stage, one at a time, and holds the run state. */
export class Director implements SimControl {
  readonly #context: WorldContext;
  readonly #stage: Stage;
  readonly #cast: Cast;
  #state: RunState = 'playing';
  #queue: Promise<unknown> = Promise.resolve();
  #stepping: AbortController | undefined;

  constructor(context: WorldContext, stage: Stage, cast: Cast) {
    this.#context = context;
    this.#stage = stage;
    this.#cast = cast;
    if (!context.parameters.paused) return;
    this.#state = 'paused';
    void context.clock.pauseAt(0);
  }

  get state(): RunState {
    return this.#state;
  }

  setState(state: RunState): Promise<void> {
    if (state !== 'paused') this.#stepping?.abort();
    return this.#inTurn(async () => {
      // After the answer has gone.
      if (state === 'quitting') return void setTimeout(() => this.#context.exit(), 100);
      this.#needWorld();
      if (state === this.#state) {
        throw new SimError(
          'already_in_state',
          `The simulation is ${state} already.`,
          'Nothing needs doing.',
        );
      }
      if (
        state === 'no_world' ||
        state === 'loading' ||
        (state === 'paused' && this.#state === 'stopped')
      ) {
        throw new SimError(
          'wrong_transition',
          `A simulation that is ${this.#state} cannot be made ${state}.`,
          'Ask for playing, stopped or quitting.',
        );
      }
      if (state === 'playing') this.#context.clock.resume();
      else await this.#pause();
      if (state === 'stopped') {
        const time = this.#context.parameters.use_sim_time;
        await this.#change(() => this.#reset({ time, state: true, spawned: true }));
      }
      this.#state = state;
    });
  }

  async step(steps: number, { onProgress, signal }: StepOptions = {}): Promise<number> {
    const { clock } = this.#context;
    const stepping = new AbortController();
    await this.#inTurn(() => {
      this.#needWorld();
      if (this.#state === 'playing' || this.#stepping) {
        const problem = this.#stepping ? 'is stepping already' : 'is not paused';
        throw new SimError(
          'failed',
          `The simulation ${problem}.`,
          this.#stepping ? 'Wait for that to end.' : 'Pause it first.',
        );
      }
      if (!Number.isSafeInteger(steps) || steps < 0) {
        throw new SimError('failed', `${steps} steps cannot be run.`, 'Give a whole number.');
      }
      this.#state = 'paused';
      this.#stepping = stepping;
    });
    const batch = Math.min(Math.ceil(steps / PROGRESS_REPORTS), MAX_STEPS_UNREPORTED);
    const goesOn = (): boolean => !stepping.signal.aborted && !signal?.aborted;
    let completed = 0;
    while (completed < steps && goesOn()) {
      await this.#inTurn(async () => {
        if (!goesOn()) return;
        const count = Math.min(batch, steps - completed);
        await clock.pauseAt(clock.now + count * TICK);
        completed += count;
        onProgress?.(completed);
      });
    }
    this.#stepping = undefined;
    return completed;
  }

  reset(scope: ResetScope): Promise<void> {
    return this.#changeInTurn(() => {
      if (scope.time && !this.#context.parameters.use_sim_time) {
        throw new SimError(
          'unsupported',
          "The system's time cannot be turned back.",
          'Start with use_sim_time:=true, or leave time out of the reset.',
        );
      }
      return this.#reset(scope);
    });
  }

  entities(): EntityReport[] {
    this.#needWorld();
    return [...this.#stage.entities.values()].map(reportEntity);
  }

  entity(name: string): EntityReport {
    this.#needWorld();
    return reportEntity(this.#cast.find(name));
  }

  setEntityState(name: string, state: Partial<EntityState>, frame?: string): Promise<void> {
    return this.#changeInTurn(() => {
      const entity = this.#cast.find(name);
      const numbers = [...Object.values(state.pose ?? {}), ...Object.values(state.twist ?? {})];
      if (!numbers.every((part) => Math.abs(part) <= 1e7)) {
        throw new SimError(
          'invalid_pose',
          'The state is not finite.',
          'Give it in metres, radians and seconds.',
        );
      }
      entity.setState({ ...state, pose: this.#cast.poseInWorld(state.pose, frame) });
    });
  }

  setEntityInfo(name: string, info: EntityInfo): void {
    this.#needWorld();
    this.#cast.find(name).info = info;
  }

  spawn(request: SpawnRequest): Promise<string> {
    return this.#changeInTurn(() => this.#cast.spawn(request));
  }

  delete(name: string): Promise<void> {
    return this.#changeInTurn(() => this.#cast.delete(this.#cast.find(name)));
  }

  spawnables(): Resource[] {
    return [
      ...builtInRobots().map((uri) => ({ uri, description: `A ${uri} robot.` })),
      ...Object.entries(SPAWNABLE_PROPS).map(([uri, description]) => ({ uri, description })),
    ];
  }

  namedPoses(): readonly NamedPose[] {
    this.#needWorld();
    const { poses = [], docks = [] } = this.#stage.world.population ?? {};
    return [
      ...poses,
      ...docks.map(({ name, pose }) => ({
        name,
        pose,
        description: 'Where a robot stands when docked.',
        tags: ['dock'],
      })),
      ...this.#stage.robots.map(({ name, home }) => ({
        name: `${name}_start`,
        pose: home,
        description: `Where ${name} starts.`,
        tags: ['start'],
      })),
    ];
  }

  currentWorld(): string {
    this.#needWorld();
    return this.#stage.world.name;
  }

  availableWorlds(): Resource[] {
    return worldNames().map((uri) => ({ uri, description: 'A built-in world.' }));
  }

  loadWorld({ uri = '', text, allowMissing, failOnUnsupported }: LoadRequest): Promise<void> {
    this.#stepping?.abort();
    return this.#inTurn(async () => {
      const source = uri.replace(/^file:\/\//, '');
      if (!source && text)
        throw new SimError(
          'unsupported',
          'A world cannot be given as text.',
          'Save it, and give the file.',
        );
      const exists =
        source !== '' && (worldNames().includes(source) || existsSync(resolveUserPath(source)));
      this.#checkPausable();
      const world = await refusing(exists ? 'parse_error' : 'no_resource', async () => {
        const loaded = await loadWorld(source, { allowMissing: true });
        const { omissions = [] } = loaded;
        if (!allowMissing)
          refuseMissingAssets(
            omissions,
            'To go without, set ignore_missing_or_unsupported_assets, or give "sim load" --allow-missing.',
          );
        if (failOnUnsupported) refuseOmissions(omissions, ['unsupported_elements']);
        return loaded;
      });
      await this.#change(async () => {
        await this.#cast.changeWorld(world);
        void this.#pause();
      });
      for (const warning of world.warnings) this.#context.log.warn(warning);
      this.#context.log.info(
        `Loaded ${world.name}. The simulation is stopped until it is told to play.`,
      );
      await this.#pause();
      await this.#change(() => this.#reset({ time: this.#context.parameters.use_sim_time }));
      this.#state = 'stopped';
    });
  }

  unloadWorld(): Promise<void> {
    this.#stepping?.abort();
    return this.#inTurn(async () => {
      this.#needWorld();
      await this.#pause();
      await this.#change(() => this.#cast.clear());
      this.#state = 'no_world';
    });
  }

  async worldFile(): Promise<string> {
    const { formatScene } = await import('../../src/sim/saving/world-file.js');
    return this.#inTurn(() => {
      this.#needWorld();
      return formatScene(this.#context, this.#stage);
    });
  }

  async #reset({ time, state, spawned }: ResetScope): Promise<void> {
    if (state) for (const entity of this.#stage.entities.values()) entity.reset();
    if (spawned) await this.#cast.restore();
    if (!time) return;
    this.#context.clock.restart();
    this.#context.clock.stamp(this.#stage.stamp);
  }

  #needWorld(): void {
    if (this.#state !== 'no_world') return;
    throw new SimError('incorrect_state', 'No world is loaded.', 'Load one first.');
  }

  /** On the system's time, only this process can be held. */
  #checkPausable(): void {
    const { parameters, graph } = this.#context;
    const isAway = ({ slot }: Stage['robots'][number]): boolean =>
      graph.publishers(nameIn(slot.namespace, 'ground_truth')).some(({ local }) => !local);
    if (parameters.use_sim_time || !this.#stage.robots.some(isAway)) return;
    throw new SimError(
      'unsupported',
      "Robots in other processes keep the system's time, and cannot be paused.",
      'Start with use_sim_time:=true.',
    );
  }

  #pause(): Promise<void> {
    const { clock } = this.#context;
    this.#checkPausable();
    return clock.pauseAt(Math.ceil(clock.now / TICK) * TICK);
  }

  #inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#queue.then(() => this.#cast.faults.after(work));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Simulated time waits for a change, so that it takes no time and falls on a known tick. */
  #change<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = (async (): Promise<Result> => {
      try {
        return await work();
      } finally {
        this.#stage.settle();
      }
    })();
    this.#context.clock.waitFor(
      result.then(
        () => undefined,
        () => undefined,
      ),
    );
    return result;
  }

  #changeInTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    // A request made within a tick gets its turn before the next, however fast time runs.
    this.#context.clock.waitFor(Promise.resolve());
    return this.#inTurn(() => {
      this.#needWorld();
      return this.#change(work);
    });
  }
}
