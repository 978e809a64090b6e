import { type Pose2D, type Twist2D, wrapAngle } from './pose.js';

/** A pose and a body twist, and the motion of one tick between two poses. */
export class PlanarMove implements Pose2D, Twist2D {
  x = 0;
  y = 0;
  z = 0;
  yaw = 0;
  vx = 0;
  vy = 0;
  wz = 0;
  /** The tick's length in seconds. It is no argument, since V8 would allocate to pass it. */
  dt = 0;
  /** The tick's displacement in the fixed frame. */
  dx = 0;
  dy = 0;
  /** The tick's change of heading. */
  turn = 0;
  /** Of the heading half-way through the tick, which is the direction of the arc's chord. */
  cos = 1;
  sin = 0;

  /** Works out the tick's displacement and turn from the twist, without applying them. */
  plan(): void {
    const { dt } = this;
    this.turn = this.wz * dt;
    this.#aimChord();
    this.dx = (this.vx * this.cos - this.vy * this.sin) * dt;
    this.dy = (this.vx * this.sin + this.vy * this.cos) * dt;
  }

  applyTurn(): void {
    this.yaw += this.turn;
    if (Math.abs(this.yaw) > Math.PI) this.yaw = wrapAngle(this.yaw);
  }

  /** Makes the twist agree with a motion that a wall has changed. Call it before `applyTurn`. */
  deriveTwist(): void {
    const { dt } = this;
    if (this.turn !== this.wz * dt) {
      this.wz = this.turn / dt;
      this.#aimChord();
    }
    this.vx = (this.dx * this.cos + this.dy * this.sin) / dt;
    this.vy = (this.dy * this.cos - this.dx * this.sin) / dt;
  }

  #aimChord(): void {
    const heading = this.yaw + this.turn / 2;
    this.cos = Math.cos(heading);
    this.sin = Math.sin(heading);
  }
}
