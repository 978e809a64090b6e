import { EventEmitter } from 'node:events';
import type { Seed } from '../math/noise.js';
import type { Environment } from '../physics/environment.js';
import { CALM, type Conditions } from '../world/conditions.js';
import type { WorldModel } from '../world/world.js';
import { type SimState, StateBlock } from './state.js';

/** The world's waves, current and wind as they are now. Its block is reset and saved with the entities. */
export class SimEnvironment extends EventEmitter<{ change: [] }> implements Environment {
  readonly block: StateBlock;
  /** It is set before any vehicle enters. */
  world!: WorldModel;
  conditions: Conditions = CALM;
  /** What the launch asks for, in place of any world's own. */
  launched: Partial<Conditions> = {};

  constructor(state: SimState) {
    super();
    this.block = new StateBlock(state, 0);
    this.block.keep({ save: () => this.conditions, restore: (saved) => this.set(saved) });
  }

  get seed(): Seed {
    return this.block.seed;
  }

  get age(): number {
    return this.block.age;
  }

  setWorld(world: WorldModel): void {
    this.world = world;
    this.set({ ...CALM, ...world.conditions, ...this.launched });
    this.block.seal();
    this.block.reset();
  }

  /** At once: waves that change do not ease into the new ones. */
  set(changes: Partial<Conditions>): void {
    this.conditions = { ...this.conditions, ...changes };
    this.emit('change');
  }
}
