// Turns held keys and the stick into velocities. Once halted, only a new press drives again.
import { DRIVE_REPEAT_MS, type Twist2D } from '../../src/cockpit/protocol.js';

export type Direction = 'ahead' | 'back' | 'left' | 'right' | 'strafeLeft' | 'strafeRight';

/** Within the unit circle. */
export interface Stick {
  readonly right: number;
  readonly up: number;
}

/** By `KeyboardEvent.code`, so that the keys lie in the same place on every layout. */
export const DRIVE_KEYS: Readonly<Partial<Record<string, Direction>>> = {
  KeyW: 'ahead',
  KeyS: 'back',
  KeyA: 'left',
  KeyD: 'right',
  KeyQ: 'strafeLeft',
  KeyE: 'strafeRight',
  ArrowUp: 'ahead',
  ArrowDown: 'back',
  ArrowLeft: 'left',
  ArrowRight: 'right',
};

const STILL: Twist2D = { vx: 0, vy: 0, wz: 0 };
const DEAD_ZONE = 0.12;
/** Radians a second for each metre a second of the limit. */
const TURN_RATIO = 2.5;
const MAX_TURN = 2;

function pastDeadZone(deflection: number): number {
  return (Math.sign(deflection) * Math.max(0, Math.abs(deflection) - DEAD_ZONE)) / (1 - DEAD_ZONE);
}

export class Teleop {
  /** Metres a second. */
  limit = 0.4;
  /** Whether the stick's left and right move a robot that can go sideways, and do not turn it. */
  stickStrafes = false;
  /** Set while it is held. */
  stick: Stick | undefined;
  readonly #send: (robot: string, twist: Twist2D) => void;
  readonly #onChange: () => void;
  readonly #keys = new Set<string>();
  #robot: string | undefined;
  #strafes = false;
  #repeater: ReturnType<typeof setInterval> | undefined;

  constructor(send: (robot: string, twist: Twist2D) => void, onChange: () => void) {
    this.#send = send;
    this.#onChange = onChange;
  }

  get isAttached(): boolean {
    return this.#robot !== undefined;
  }

  /** With no robot, all input is ignored. */
  attach(robot: string | undefined, strafes: boolean): void {
    if (robot !== this.#robot) this.halt();
    this.#robot = robot;
    this.#strafes = strafes;
  }

  configure(settings: Partial<Pick<Teleop, 'limit' | 'stickStrafes'>>): void {
    Object.assign(this, settings);
    this.#onChange();
  }

  holds(direction: Direction): boolean {
    return [...this.#keys].some((code) => DRIVE_KEYS[code] === direction);
  }

  press(code: string): void {
    if (!this.isAttached) return;
    this.#keys.add(code);
    this.#update();
  }

  release(code: string): void {
    if (this.#keys.delete(code)) this.#update();
  }

  grabStick(): void {
    if (this.isAttached) this.stick = { right: 0, up: 0 };
  }

  moveStick(right: number, up: number): void {
    if (!this.stick) return;
    const excess = Math.max(1, Math.hypot(right, up));
    this.stick = { right: right / excess, up: up / excess };
    // A pointer reports far more often than the node needs to hear.
    if (this.#repeater === undefined) this.#update();
    else this.#onChange();
  }

  halt(): void {
    this.#keys.clear();
    this.stick = undefined;
    this.#update();
  }

  #twist(): Twist2D {
    const axis = (plus: Direction, minus: Direction, stick: number): number =>
      Number(this.holds(plus)) - Number(this.holds(minus)) || pastDeadZone(stick) || 0;
    const { right = 0, up = 0 } = this.stick ?? {};
    const sideways = this.#strafes && this.stickStrafes;
    const ahead = axis('ahead', 'back', up);
    const left = this.#strafes ? axis('strafeLeft', 'strafeRight', sideways ? -right : 0) : 0;
    const turn = axis('left', 'right', sideways ? 0 : -right);
    const speed = this.limit / Math.max(1, Math.hypot(ahead, left));
    return {
      vx: ahead * speed,
      vy: left * speed,
      wz: turn * Math.min(TURN_RATIO * this.limit, MAX_TURN),
    };
  }

  #update(): void {
    const twist = this.#twist();
    const moves = twist.vx !== 0 || twist.vy !== 0 || twist.wz !== 0;
    if (this.#robot !== undefined && (moves || this.#repeater !== undefined)) {
      this.#send(this.#robot, moves ? twist : STILL);
    }
    if (moves) {
      this.#repeater ??= setInterval(() => this.#update(), DRIVE_REPEAT_MS);
    } else {
      clearInterval(this.#repeater);
      this.#repeater = undefined;
    }
    this.#onChange();
  }
}
