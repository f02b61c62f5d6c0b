import { isDeepStrictEqual } from 'node:util';
import type { IgnoreFacts } from '../git/ignore-facts';
import { differingPaths, isTracked, TrackedSpellings } from '../git/tracked-paths';

/** Past this many, as after a first commit, reading every folder again is no slower than finding each. */
const MAX_RETRACKED = 5000;

function trackedTestOf({ trackedPaths, ignoreCase, composesNames }: IgnoreFacts): (path: string) => boolean {
  if (!ignoreCase && !composesNames) return (path) => isTracked(trackedPaths, path);
  const spellings = new TrackedSpellings(trackedPaths, (name) => {
    const composed = composesNames ? name.normalize('NFC') : name;
    return ignoreCase ? composed.toLowerCase() : composed;
  });
  return (path) => spellings.has(path);
}

const rulesIn = (facts: IgnoreFacts): object => ({ ...facts, trackedPaths: undefined });

/** Git's facts as the index holds them. It lasts while the rules do, so one `git add` costs one listing. */
export class Repository {
  /** True of a tracked file, and of the folders on the way to one. */
  tracks: (path: string) => boolean;

  constructor(public facts: IgnoreFacts) {
    this.tracks = trackedTestOf(facts);
  }

  /** Takes on newer facts, and gives the paths that git has begun or ceased to track. Nothing if more has changed. */
  follow(facts: IgnoreFacts): string[] | undefined {
    if (facts === this.facts) return [];
    if (!isDeepStrictEqual(rulesIn(facts), rulesIn(this.facts))) return undefined;
    const paths = differingPaths(this.facts.trackedPaths, facts.trackedPaths, MAX_RETRACKED);
    if (paths) {
      this.facts = facts;
      this.tracks = trackedTestOf(facts);
    }
    return paths;
  }
}
