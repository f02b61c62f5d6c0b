// Which ignore rules hold in a folder, and what they say of an entry: `ctxbridge.exclude`, our defaults and git's.
import { isDeepStrictEqual } from 'node:util';
import {
  BUILD_RULE,
  DEFAULT_EXCLUDES,
  descend,
  judge,
  layerOf,
  type Layer,
  type Spelling,
  type Verdict,
} from '../../src-shared/ignore';
import type { FilterType } from '../../src-shared/protocol';
import type { IgnoreFacts } from '../git/ignore-facts';
import { differingPaths, isTracked, TrackedSpellings } from '../git/tracked-paths';
import { usuallyFoldsCase } from '../workspace/file-identity';
import { isVersionControlData, stepsOf, VERSION_CONTROL_DATA } from '../workspace/path-strings';

/** The ignore rules in force inside one folder. */
export interface Scope extends Spelling {
  /** `ctxbridge.exclude`, then the defaults. */
  excludes: Layer[];
  git: Layer[];
  /** True of the files that git tracks, and of the folders on the way to them. */
  isTracked: (path: string) => boolean;
  /** Why `isTracked` may not know every tracked file. */
  gitFailure?: string;
  /** Set inside an ignored folder that is entered only for its tracked files. */
  hiddenBy?: Verdict;
}

/** Outside a repository, a `.gitignore` is read as git would read it in a new one on this platform. */
export function outermostScope(exclude: string[], platform: NodeJS.Platform = process.platform): Scope {
  const setting = exclude.join('\n').normalize('NFC');
  const excludes = [
    layerOf(
      { origin: 'ctxbridge.exclude', kind: 'setting', text: setting },
      // The setting travels between machines, so its accents match on any of them.
      { ignoreCase: false, composesNames: setting !== setting.normalize('NFD') },
    ),
    layerOf(
      { origin: 'the default excludes', kind: 'defaults', text: DEFAULT_EXCLUDES.join('\n') },
      { ignoreCase: false, composesNames: false },
    ),
  ];
  const spelling = { ignoreCase: usuallyFoldsCase(platform), composesNames: platform === 'darwin' };
  return { excludes, git: [], ...spelling, isTracked: () => false };
}

/** When more paths than this change at once, as in a first commit, it is as quick to read every folder again. */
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

/** What git says of one repository. It outlasts a `git add`, after which only that file's folder is listed again. */
export class RepositoryRules {
  /** True of a tracked file, and of the folders on the way to one. */
  tracks: (path: string) => boolean;

  constructor(public facts: IgnoreFacts) {
    this.tracks = trackedTestOf(facts);
  }

  /** Takes on newer facts, and gives the paths that git has begun or ceased to track. A changed rule is `too-much`. */
  follow(facts: IgnoreFacts): string[] | 'too-much' {
    if (facts === this.facts) return [];
    if (!isDeepStrictEqual(rulesIn(facts), rulesIn(this.facts))) return 'too-much';
    const paths = differingPaths(this.facts.trackedPaths, facts.trackedPaths, MAX_RETRACKED);
    if (!paths) return 'too-much';
    this.facts = facts;
    this.tracks = trackedTestOf(facts);
    return paths;
  }
}

/** A repository answers to its own ignore files alone, so those of the folders around it are dropped. */
export function scopeOfRepository(outer: Scope, folder: string, repository: RepositoryRules): Scope {
  const { facts } = repository;
  const { ruleFiles, ignoreCase, composesNames } = facts;
  const layers = ruleFiles.map((file) => layerOf({ ...file, base: folder }, facts));
  return {
    excludes: outer.excludes,
    git: descend(layers.filter((layer) => !layer.rules.isEmpty)),
    ignoreCase,
    composesNames,
    isTracked: (path) => repository.tracks(path.slice(folder.length)),
    gitFailure: facts.failure,
  };
}

export function withIgnoreFile(scope: Scope, folder: string, text: string): Scope {
  const layer = layerOf({ origin: `${folder}.gitignore`, kind: 'gitignore', text, base: folder }, scope);
  return layer.rules.isEmpty ? scope : { ...scope, git: [layer, ...scope.git] };
}

/** The scope of a subfolder. It is the same object when nothing differs, as is usual. */
export const scopeInside = (scope: Scope, hiddenBy?: Verdict): Scope =>
  hiddenBy === scope.hiddenBy ? scope : { ...scope, hiddenBy };

export const filterTypeOf = (scope: Scope): FilterType =>
  scope.git.some((layer) => layer.kind === 'gitignore') ? 'gitignore' : 'default';

/**
 * The rule that matches an entry, if any. `kept` says that git tracks the entry, which outweighs git's own
 * rules and the default `build/`, but no other exclude: a tracked `yarn.lock` is still left out.
 * `gitFailure` is set where the entry might have been kept, had git answered.
 */
export function matchRule(
  scope: Scope,
  folder: string,
  name: string,
): { verdict: Verdict; kept: boolean; gitFailure?: string } | undefined {
  const excluded = judge(scope.excludes, folder, name);
  const verdict = scope.hiddenBy ?? judge(scope.git, folder, name) ?? excluded;
  if (!verdict) return undefined;
  const isBuildDefault = excluded?.kind === 'defaults' && excluded.rule === BUILD_RULE;
  const tracked = scope.isTracked(folder + name);
  if (excluded && !isBuildDefault) return { verdict: tracked ? excluded : verdict, kept: false };
  return tracked ? { verdict, kept: true } : { verdict, kept: false, gitFailure: scope.gitFailure };
}

export const ignoredBy = ({ rule, origin }: Verdict): string => `ignored by "${rule}" in ${origin}`;

/** The file at `path`, or the first folder on the way to it, that the rules of an outermost scope leave out. */
export function firstExcluded(
  outermost: Scope,
  path: string,
  tracked: boolean,
): { path: string; reason: string } | undefined {
  let scope: Scope = { ...outermost, isTracked: () => tracked };
  let reached = '';
  for (const name of stepsOf(path)) {
    const match = matchRule(scope, reached, name);
    reached += name;
    if (isVersionControlData(reached)) return { path: reached, reason: VERSION_CONTROL_DATA };
    if (match && !match.kept) return { path: reached, reason: ignoredBy(match.verdict) };
    if (name.endsWith('/')) scope = scopeInside(scope, match?.verdict);
  }
  return undefined;
}
