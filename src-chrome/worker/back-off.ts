// Decides what a port is, after a try that found no window there, and how long it is then left alone.

/** What came of an HTTP request. `silent` is a port that took the connection and said nothing in time. */
export type Probe = 'closed' | 'answered' | 'silent';

/** `refused` is any ending but a window's answer or silence: a 403, a hang-up, another program's reply. */
export type Handshake = 'refused' | 'silent';

/** A handshake follows only a probe that was answered. `probe` is then a second one, made after it. */
export interface FailedTry {
  handshake?: Handshake;
  probe: Probe;
}

const MINUTE = 60_000;

/** For each kind of port, the pause after so many tries in a row have found it so. */
const PAUSE_MS = {
  /** Says nothing at all, like a frozen window. A probe waits on the port, so the thaw is noticed at once. */
  frozen: (tries: number): number => (tries <= 12 ? 0 : MINUTE / 3),
  /** Answers HTTP and not our handshake. Once, that is a window that thawed in between; again and again, it is not. */
  mute: (tries: number): number => [0, MINUTE][tries - 1] ?? 10 * MINUTE,
  /** Another program, or a window that does not admit this build. */
  foreign: (): number => 10 * MINUTE,
};

export interface Setback {
  kind: keyof typeof PAUSE_MS;
  tries: number;
  /** A time, as from `Date.now()`. */
  retryAt: number;
}

function kindOf({ handshake, probe }: FailedTry): Setback['kind'] {
  if (probe === 'silent') return 'frozen';
  return handshake === 'refused' ? 'foreign' : 'mute';
}

/** `undefined` for a closed port, even one that closed in mid-handshake: it may be the next window's. */
export function setbackAfter(
  failed: FailedTry,
  earlier: Setback | undefined,
  now: number,
): Setback | undefined {
  if (failed.probe === 'closed') return undefined;
  const kind = kindOf(failed);
  const tries = earlier?.kind === kind ? earlier.tries + 1 : 1;
  return { kind, tries, retryAt: now + PAUSE_MS[kind](tries) };
}
