import { type Engines, PHYSICS } from '../physics/index.js';
import type { Physics } from '../physics/physics.js';
import { Broadphase } from '../world/broadphase.js';
import { Casting } from './casting.js';
import type { RobotEntity } from './robot-entity.js';
import { type SimClock, SimState } from './state.js';

/** The state, and all that `step` needs to advance it. */
export class Simulator {
  readonly state: SimState;
  readonly broadphase: Broadphase;
  readonly physics: Engines;
  /** The same, in the order in which they advance. */
  readonly engines: readonly Physics[];
  readonly casting: Casting;
  /** Those that are present, by rising id. Replaced, never changed. */
  robots: readonly RobotEntity[] = [];
  /** True while what stands is being sent once, with no time passing. */
  showing = false;

  /** @param firstId The id in the whole world of its first body. */
  constructor(clock: SimClock, firstId = 0) {
    this.state = new SimState(clock);
    this.broadphase = new Broadphase(this.state.bodies);
    this.physics = Object.fromEntries(
      Object.entries(PHYSICS).map(([name, Engine]) => [name, new Engine(this.broadphase)]),
    ) as Engines;
    this.engines = Object.values(this.physics);
    this.casting = new Casting(this.state, firstId);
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
