import { Pending } from '../../core/pending.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import type { ServiceType, ServiceTypes } from '../../runtime/messages.js';
import { parameterMessage } from '../../runtime/parameter-services.js';
import {
  FEATURE,
  nameOfCode,
  RESET_SCOPE,
  type SimulationService,
  type SimulationServices,
  standardServiceName,
  STATE,
  TAGS_MODE,
} from '../../runtime/simulation-interfaces.js';
import { SimError } from '../../sim/entity.js';
import { parseSpeed } from '../topics/sim-clock.js';
import type { ResetScope, Resource, RunState } from './control.js';
import { fromHere } from './requests.js';
import { resourceMessage } from './services/conversions.js';
import { checkResult } from './services/results.js';

/**
 * Another process is asked for steps in batches, which grow while they take less than this. So no
 * call times out, and a client that is interrupted leaves little running.
 */
const BATCH_MS = 250;
const FIRST_BATCH = 10;

/** From one text that holds a problem, and then its fix as the last sentence. */
function parseRefusal(reason: string): SimError {
  const [, problem = reason, fix = ''] = /^(.*\.) (.*)$/s.exec(reason) ?? [];
  return new SimError('failed', problem, fix);
}

/** A way to sim_world's services, by their relative names. */
export interface Caller {
  /** Whether the simulation is in this process, where no call times out. */
  readonly local: boolean;
  call(name: string, type: string, request: unknown): Promise<unknown>;
}

export interface Features {
  readonly features: (keyof typeof FEATURE)[];
  readonly spawnFormats: string[];
}

/** The standard's services for the run as a whole: its state, its time and its world. */
export class RunClient {
  protected readonly channel: Caller;
  protected readonly pending = new Pending();

  /** @internal */
  constructor(channel: Caller) {
    this.channel = channel;
  }

  async features(): Promise<Features> {
    const { features } = await this.request('GetSimulatorFeatures', {});
    return {
      features: [...features.features].flatMap((code) => nameOfCode(FEATURE, code) ?? []),
      spawnFormats: features.spawn_formats,
    };
  }

  async state(): Promise<RunState> {
    const { state } = await this.ask('GetSimulationState', {});
    return nameOfCode(STATE, state.state) ?? 'stopped';
  }

  /** Unlike `play`, `pause` and `stop`, this refuses the state that holds already. */
  async setState(state: RunState): Promise<void> {
    await this.ask('SetSimulationState', { state: { state: STATE[state] } });
  }

  async play(): Promise<void> {
    if ((await this.state()) !== 'playing') await this.setState('playing');
  }

  async pause(): Promise<void> {
    if (!['paused', 'stopped'].includes(await this.state())) await this.setState('paused');
  }

  /** Pauses, and resets everything, simulated time included. */
  async stop(): Promise<void> {
    if ((await this.state()) !== 'stopped') await this.setState('stopped');
    else await this.ask('ResetSimulation', { scope: RESET_SCOPE.all });
  }

  /** What is asked for while it plays: a factor on real time, or `max`. */
  async speed(): Promise<number | 'max'> {
    const { values } = await this.callService(
      'sim_world/get_parameters',
      'rcl_interfaces/srv/GetParameters',
      { names: ['speed'] },
    );
    const speed = parseSpeed(values[0].string_value ?? '');
    return speed === Infinity ? 'max' : speed;
  }

  /** @param speed A factor on real time, which may be text, or `max`. */
  async setSpeed(speed: number | string): Promise<void> {
    const value = parameterMessage('string', String(speed));
    const { results } = await this.callService(
      'sim_world/set_parameters',
      'rcl_interfaces/srv/SetParameters',
      { parameters: [{ name: 'speed', value }] },
    );
    if (!results[0].successful) throw parseRefusal(results[0].reason);
  }

  /** Ends the simulation, whoever started it. */
  quit(): Promise<void> {
    return this.setState('quitting');
  }

  /** Runs that many ticks of 20 ms. The simulation must not be playing. */
  async step(steps = 1): Promise<void> {
    if (!Number.isSafeInteger(steps) || steps < 0) {
      throw new SimError('failed', `${steps} steps cannot be run.`, 'Give a whole number from 0.');
    }
    let batch = this.channel.local ? steps : FIRST_BATCH;
    for (let left = steps; left > 0;) {
      const [count, began] = [Math.min(batch, left), performance.now()];
      await this.ask('StepSimulation', { steps: BigInt(count) });
      left -= count;
      if (performance.now() - began < BATCH_MS) batch *= 2;
    }
  }

  /** Pauses, and runs the nearest whole number of ticks at full speed. */
  async runFor(seconds: number): Promise<void> {
    if (!Number.isFinite(seconds) || seconds < 0) {
      throw new SimError('failed', `${seconds} s cannot be run.`, 'Give a number from 0.');
    }
    await this.pause();
    await this.step(Math.round(seconds / CONTROL_PERIOD));
  }

  /**
   * `state` and `spawned` are reset unless they are false, and `time` only if it is true. With a
   * `seed`, all noise is that seed's from now on.
   */
  async reset(given: ResetScope = {}): Promise<void> {
    const { time = false, state = true, spawned = true, seed, ...others } = given;
    const parts: unknown[] = [time, state, spawned];
    if (Object.keys(others).length > 0 || parts.some((part) => typeof part !== 'boolean')) {
      const fix =
        'Give an object with true or false for any of time, state, spawned, and perhaps a seed.';
      throw new SimError('failed', `${JSON.stringify(given)} cannot be reset.`, fix);
    }
    if (seed !== undefined) {
      if (!Number.isSafeInteger(seed) || !state)
        throw new SimError(
          'failed',
          `The seed ${seed} cannot be set.`,
          'Give a whole number, and let the state be reset.',
        );
      checkResult(
        'ResetSimulation',
        await this.callService('set_seed', 'rayrover_msgs/srv/SetSeed', { seed: BigInt(seed) }),
      );
    }
    const scope =
      (time ? RESET_SCOPE.time : 0) |
      (state ? RESET_SCOPE.state : 0) |
      (spawned ? RESET_SCOPE.spawned : 0);
    if (scope !== 0) await this.ask('ResetSimulation', { scope });
  }

  /** The name or file of the world in use, if there is one. */
  async world(): Promise<string | undefined> {
    if ((await this.state()) === 'no_world') return undefined;
    return (await this.ask('GetCurrentWorld', {})).world.world_resource.uri;
  }

  async worlds(): Promise<Resource[]> {
    const { worlds } = await this.ask('GetAvailableWorlds', {
      additional_sources: [],
      filter: { tags: [], filter_mode: TAGS_MODE.any },
      offline_only: true,
      continue_on_error: false,
    });
    return worlds.map(({ world_resource: { uri }, description }) => ({ uri, description }));
  }

  /** The robots stay, at new starts, and the simulation is then `stopped`. */
  async loadWorld(nameOrFile: string, { allowMissing = false } = {}): Promise<void> {
    const resource = resourceMessage({ uri: fromHere(nameOrFile) });
    await this.ask('LoadWorld', {
      ...resource,
      world_resource: resource,
      fail_on_unsupported_element: false,
      ignore_missing_or_unsupported_assets: allowMissing,
    });
  }

  async unloadWorld(): Promise<void> {
    await this.ask('UnloadWorld', {});
  }

  /** The text of a world file that brings back what is there now. */
  async worldFile(): Promise<string> {
    const { success, message } = await this.callService(
      'get_world_file',
      'std_srvs/srv/Trigger',
      {},
    );
    if (!success) throw parseRefusal(message);
    return message;
  }

  protected callService<Type extends ServiceType>(
    name: string,
    type: Type,
    request: ServiceTypes[Type]['request'],
  ): Promise<ServiceTypes[Type]['response']> {
    return this.pending.run(() => this.channel.call(name, type, request) as Promise<never>);
  }

  protected request<Name extends SimulationService>(
    service: Name,
    request: SimulationServices[Name]['request'],
  ): Promise<SimulationServices[Name]['response']> {
    const [name, type] = [standardServiceName(service), `simulation_interfaces/srv/${service}`];
    return this.pending.run(() => this.channel.call(name, type, request) as Promise<never>);
  }

  /** As `request`, and throws the refusal that the result stands for. */
  protected async ask<Name extends Exclude<SimulationService, 'GetSimulatorFeatures'>>(
    service: Name,
    request: SimulationServices[Name]['request'],
  ): Promise<SimulationServices[Name]['response']> {
    const response = await this.request(service, request);
    checkResult(service, response.result);
    return response;
  }
}
