// When this window last had the focus, by which the browser orders windows.
import type { Workspace } from '../../src-shared/protocol';

/** One moment on two clocks, in milliseconds. */
interface Moment {
  /** The time of day, which can be set back. */
  wall: number;
  /** Never set, but on some systems it stands still while the computer sleeps. */
  steady: number;
}

const now = (): Moment => ({ wall: Date.now(), steady: performance.now() });

/** Each clock's usual fault is to count too little, so the one that has counted more is believed. */
export const msBetween = (earlier: Moment, later: Moment): number =>
  Math.round(Math.max(later.wall - earlier.wall, later.steady - earlier.steady));

let lastFocus: Moment | undefined;
let hadFocus = false;

/** VS Code also reports a focused window when it merely goes idle, which is no new focus. */
export function noteWindowState({ focused, active }: { focused: boolean; active: boolean }): void {
  if (focused && (active || !hadFocus)) lastFocus = now();
  hadFocus = focused;
}

export const focusTimes = (): Pick<Workspace, 'focusedAt' | 'focusedAgoMs'> => ({
  focusedAt: lastFocus?.wall ?? 0,
  focusedAgoMs: lastFocus && msBetween(lastFocus, now()),
});
