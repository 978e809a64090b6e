/** What is wrong with a drivetrain for a while. */
export class DriveFaults {
  /** The share of each wheel's turning that moves the robot. */
  readonly grip: Float64Array;
  /** 1 for a wheel that cannot turn. */
  readonly jammed: Uint8Array;
  /** The share of the pack's voltage that is left. */
  supply = 1;
  readonly #gripping: Float64Array;

  constructor(motorCount: number) {
    this.grip = new Float64Array(motorCount).fill(1);
    this.jammed = new Uint8Array(motorCount);
    this.#gripping = new Float64Array(motorCount);
  }

  get isSound(): boolean {
    return this.supply === 1 && !this.jammed.includes(1) && this.grip.every((one) => one === 1);
  }

  /** The speeds at which wheels with full grip would move the robot as these do. */
  gripping(rpm: Float64Array): Float64Array {
    for (let wheel = 0; wheel < this.grip.length; wheel++)
      this.#gripping[wheel] = rpm[wheel] * this.grip[wheel];
    return this.#gripping;
  }
}
