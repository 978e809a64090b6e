import { TICK } from '../core/time.js';
import type { RobotModel } from '../model/robot.js';
import { type Engines, PHYSICS, VEHICLE_PHYSICS } from '../physics/index.js';
import type { Physics, RobotPhysics, VehiclePhysics } from '../physics/physics.js';
import type { RigidPhysics } from '../physics/rigid/rigid.js';
import { Broadphase } from '../world/broadphase.js';
import type { WorldModel } from '../world/world.js';
import { Casting } from './casting.js';
import type { RobotEntity } from './robot-entity.js';
import { type SimClock, SimState } from './state.js';
import { SimEnvironment } from './environment.js';

const ALWAYS_LOADED = Object.keys(PHYSICS).length;

/** The state, and all that `step` needs to advance it. */
export class Simulator {
  readonly state: SimState;
  readonly broadphase: Broadphase;
  readonly environment: SimEnvironment;
  readonly physics: Engines;
  /** Those and any that have been loaded, in the order in which they advance. */
  readonly engines: Physics[];
  readonly casting: Casting;
  /** Those that are present, by rising id. Replaced, never changed. */
  robots: readonly RobotEntity[] = [];
  /** True while what stands is being sent once, with no time passing. */
  showing = false;
  /** Once a world has needed it. */
  rigid: RigidPhysics | undefined;
  /** Nanoseconds. `step` is called at each multiple of any of them. */
  readonly periods = [TICK];

  readonly #vehicles = new Map<string, VehiclePhysics>();

  /** @param firstId The id in the whole world of its first body. */
  constructor(clock: SimClock, firstId = 0) {
    this.state = new SimState(clock);
    this.broadphase = new Broadphase(this.state.bodies);
    this.environment = new SimEnvironment(this.state);
    this.physics = Object.fromEntries(
      Object.entries(PHYSICS).map(([name, Engine]) => [name, new Engine(this.broadphase)]),
    ) as Engines;
    this.engines = Object.values(this.physics);
    this.casting = new Casting(this.state, firstId);
  }

  /** Whether no body can have left the floor. */
  get isPlanar(): boolean {
    return this.engines.length === ALWAYS_LOADED;
  }

  /** Loads what moves these robots. Call it before they enter. */
  async loadPhysics(world: WorldModel, robots: readonly RobotModel[]): Promise<void> {
    for (const [name, kind] of Object.entries(VEHICLE_PHYSICS)) {
      if (this.#vehicles.has(name) || !robots.some((model) => kind.moves(model))) continue;
      const physics = await kind.load(this.broadphase, this.environment);
      physics.setWorld?.(world);
      this.#vehicles.set(name, physics);
      this.engines.push(physics);
    }
  }

  /** Loads the rigid physics if the world was given that. Call it before its bodies enter. */
  async loadRigid(world: WorldModel): Promise<void> {
    if (!world.physics?.isRigid) return;
    if (!this.rigid) {
      const { RigidPhysics: Rigid } = await import('../physics/rigid/rigid.js');
      this.engines.push((this.rigid = await Rigid.load(this.broadphase, this.periods)));
    }
    this.rigid.setWorld(world);
  }

  setWorld(world: WorldModel): void {
    this.environment.setWorld(world);
    for (const physics of this.#vehicles.values()) physics.setWorld?.(world);
  }

  findPhysics(model: RobotModel): RobotPhysics {
    for (const [name, physics] of this.#vehicles)
      if (VEHICLE_PHYSICS[name].moves(model)) return physics;
    return this.physics.planar;
  }

  /** Sends every robot's readings as things stand. It changes nothing. */
  async show(): Promise<void> {
    const { robots } = this;
    this.showing = true;
    try {
      for (const robot of robots) robot.emit('show');
      await this.casting.show(robots);
      for (const robot of robots) robot.emit('shown');
    } finally {
      this.showing = false;
    }
  }
}
