/** One moment on two clocks, in milliseconds. */
export interface Moment {
  /** The time of day, which can be set back. */
  wall: number;
  /** Never set, but on some systems it stands still while the computer sleeps. */
  steady: number;
}

export const now = (): Moment => ({ wall: Date.now(), steady: performance.now() });

/** Each clock's usual fault is to count too little, so the one that has counted more is believed. */
export const msBetween = (earlier: Moment, later: Moment): number =>
  Math.round(Math.max(later.wall - earlier.wall, later.steady - earlier.steady));
