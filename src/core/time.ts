/** Nanoseconds. */
export const SECOND = 1e9;

/** Nanoseconds in one step of run control, which is the period of packs and obstacles too. */
export const TICK = SECOND / 50;
export const TICK_SECONDS = TICK / SECOND;
