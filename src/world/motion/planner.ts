import { type Pose2D, wrapAngle } from '../../math/pose.js';
import { followLeg, type Gait, Itinerary, type Leg, Moment } from './itinerary.js';

/** Metres or radians: less is rounding. */
const NEGLIGIBLE = 1e-9;

type Rates = Partial<Pick<Leg, 'vx' | 'vy' | 'curve' | 'spin' | 'activity'>>;

/** Writes an itinerary, leg by leg. Each leg begins where the last one ended. */
export class Planner {
  /** These two label the legs that follow. */
  waypoint = -1;
  stage = 0;
  readonly #legs: Leg[] = [];
  readonly #now = new Moment();
  readonly #gait: Gait;

  constructor({ x, y, yaw }: Readonly<Pose2D>, gait: Gait) {
    Object.assign(this.#now, { x, y, yaw });
    this.#gait = gait;
  }

  wait(seconds: number): void {
    this.#add(seconds, { activity: 'waiting' });
  }

  /** On the spot, and the shorter way round. */
  turnTo(yaw: number): void {
    const angle = wrapAngle(yaw - this.#now.yaw);
    const { turnRate } = this.#gait;
    if (Math.abs(angle) < NEGLIGIBLE) return;
    this.#add(Math.abs(angle) / turnRate, { spin: Math.sign(angle) * turnRate });
  }

  goTo(x: number, y: number): void {
    const [east, north] = [x - this.#now.x, y - this.#now.y];
    const distance = Math.hypot(east, north);
    if (distance < NEGLIGIBLE) return;
    if (this.#gait.faces) this.turnTo(Math.atan2(north, east));
    const seconds = distance / this.#gait.speed;
    this.#add(seconds, { vx: east / seconds, vy: north / seconds });
    Object.assign(this.#now, { x, y });
  }

  /** @param angle Counter-clockwise, in radians. */
  goRound(x: number, y: number, angle: number): void {
    const [east, north] = [this.#now.x - x, this.#now.y - y];
    const { speed, faces } = this.#gait;
    const curve = (Math.sign(angle) * speed) / Math.hypot(east, north);
    const [vx, vy] = [-curve * north, curve * east];
    if (faces) this.turnTo(Math.atan2(vy, vx));
    this.#add(angle / curve, { vx, vy, curve, spin: faces ? curve : 0 });
  }

  /** Ends the itinerary here. */
  finish(): Itinerary {
    return this.keepUp({ activity: 'done' });
  }

  /** Ends the itinerary with a leg that lasts for ever. */
  keepUp(rates: Rates): Itinerary {
    return new Itinerary([...this.#legs, this.#planLeg(rates)], Infinity, 0);
  }

  /** Ends the itinerary with a lap that repeats. Only from the second on are all laps alike. */
  repeat(lap: () => void): Itinerary {
    lap();
    const { time } = this.#now;
    lap();
    const ends = this.#now.time;
    return ends > time ? new Itinerary(this.#legs, ends, ends - time) : this.finish();
  }

  #planLeg({ vx = 0, vy = 0, curve = 0, spin = 0, activity = 'moving' }: Rates): Leg {
    const { time: begins, x, y, yaw } = this.#now;
    const { waypoint, stage } = this;
    return { begins, x, y, yaw, vx, vy, curve, spin, activity, waypoint, stage };
  }

  #add(seconds: number, rates: Rates): void {
    if (!(seconds > 0)) return;
    const leg = this.#planLeg(rates);
    this.#legs.push(leg);
    this.#now.time += seconds;
    followLeg(leg, this.#now);
  }
}
