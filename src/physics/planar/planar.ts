// The fast physics: bodies stay upright, robots slide along what they meet, and nothing is pushed.
import { TICK } from '../../core/time.js';
import type { Body } from '../../world/bodies.js';
import type { Broadphase } from '../../world/broadphase.js';
import type { DrivenBody, DrivenBodySpec, Instant, Physics, Rolling } from '../physics.js';
import { WheeledBody } from './wheeled-body.js';

/** An obstacle or a door, which follows its plan, and waits for robots. */
interface Scripted {
  /** Through one tick. */
  step(): void;
}

export class PlanarPhysics implements Physics {
  /** The robots whose wheels another physics turns. */
  readonly handedOver = new Map<Body, Rolling>();

  readonly #broadphase: Broadphase;
  readonly #wheeled: WheeledBody[] = [];
  readonly #scripted: Scripted[] = [];

  constructor(broadphase: Broadphase) {
    this.#broadphase = broadphase;
  }

  /** A robot, which its wheels move. */
  addDriven(spec: DrivenBodySpec): DrivenBody {
    const wheeled: WheeledBody = new WheeledBody(spec, this.#broadphase, () =>
      this.#wheeled.splice(this.#wheeled.indexOf(wheeled), 1),
    );
    this.#wheeled.push(wheeled);
    return wheeled;
  }

  /** Returns the function that takes it out again. */
  addScripted(scripted: Scripted): () => void {
    this.#scripted.push(scripted);
    return () => this.#scripted.splice(this.#scripted.indexOf(scripted), 1);
  }

  /** Each robot meets the others as they last stood, so their order does not matter. */
  advance(clock: Instant): void {
    const { time } = clock;
    const wheeled = this.#wheeled;
    for (let i = 0; i < wheeled.length; i++)
      if (wheeled[i].isDue(time)) wheeled[i].move(this.handedOver);
    this.#broadphase.update();

    const scripted = this.#scripted;
    if (scripted.length === 0 || time % TICK !== 0) return;
    for (let i = 0; i < scripted.length; i++) scripted[i].step();
    this.#broadphase.update();
  }
}
