/** Credit that wall time fills up to a limit. It may be overdrawn, and then must be earned back. */
export class TokenBucket {
  readonly #perMs: number;
  readonly #most: number;
  #credit: number;
  #creditedAt = performance.now();

  constructor(perSecond: number, most: number) {
    this.#perMs = perSecond / 1000;
    this.#most = this.#credit = most;
  }

  get isSpent(): boolean {
    const now = performance.now();
    this.#credit = Math.min(this.#credit + (now - this.#creditedAt) * this.#perMs, this.#most);
    this.#creditedAt = now;
    return this.#credit <= 0;
  }

  spend(amount: number): void {
    this.#credit -= amount;
  }
}
