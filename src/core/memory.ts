/**
 * Where a model keeps all that changes. In a simulation that is the `SimState`, so a model which
 * keeps nothing elsewhere is reset, saved and restored with no code of its own.
 */
export interface Memory {
  /** Zeros. */
  allocate(length: number): Float64Array;
  /** Adds something that numbers cannot hold, such as a queue of messages. */
  keep<Saved>(part: Restorable<Saved>): void;
}

export interface Restorable<Saved = unknown> {
  /** The result must not change afterwards: it may be restored any number of times. */
  save(): Saved;
  restore(saved: Saved): void;
}

/** For a model that is used alone. */
export const OWN_MEMORY: Memory = {
  allocate: (length) => new Float64Array(length),
  keep: () => undefined,
};
