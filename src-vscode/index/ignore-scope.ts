import {
  BUILD_RULE,
  DEFAULT_EXCLUDES,
  descend,
  enter,
  judge,
  layerOf,
  type Layer,
  type Verdict,
} from '../../src-shared/ignore-rules';
import { tracks, type Repository } from '../git/ignore-facts';

/** The rules in force inside one folder. */
export interface Scope {
  /** `ctxbridge.exclude`, then the defaults. */
  own: Layer[];
  git: Layer[];
  ignoreCase: boolean;
  /** The files that git tracks, and the folders on the way to them. */
  tracked: Pick<Set<string>, 'has'>;
  /** Set inside an ignored folder that is entered only for its tracked files. */
  hiddenBy?: Verdict;
}

const DEFAULTS = 'the default excludes';

export function outermostScope(exclude: string[]): Scope {
  const own = [
    layerOf({ origin: 'ctxbridge.exclude', text: exclude.join('\n') }, false),
    layerOf({ origin: DEFAULTS, text: DEFAULT_EXCLUDES.join('\n') }, false),
  ];
  const ignoreCase = process.platform === 'win32' || process.platform === 'darwin';
  return { own, git: [], ignoreCase, tracked: new Set() };
}

/** A repository answers to its own ignore files alone, so those of the folders around it are dropped. */
export function inRepository(scope: Scope, folder: string, repository: Repository): Scope {
  const { ruleFiles, ignoreCase } = repository;
  const git = ruleFiles
    .map((file) => layerOf({ ...file, base: folder }, ignoreCase))
    .filter((layer) => !layer.empty);
  const tracked = { has: (path: string): boolean => tracks(repository, path.slice(folder.length)) };
  return { own: scope.own, git: descend(git), ignoreCase, tracked };
}

export function withIgnoreFile(scope: Scope, folder: string, text: string): Scope {
  const layer = layerOf({ origin: `${folder}.gitignore`, text, base: folder }, scope.ignoreCase);
  return layer.empty ? scope : { ...scope, git: [layer, ...scope.git] };
}

/** The rule that matches an entry, and whether git's tracking keeps the entry in spite of it. */
export function assess(
  scope: Scope,
  folder: string,
  name: string,
): { by: Verdict; kept: boolean } | undefined {
  const own = judge(scope.own, folder, name);
  const firm = own && !(own.origin === DEFAULTS && own.rule === BUILD_RULE);
  const by = scope.hiddenBy ?? judge(scope.git, folder, name) ?? own;
  if (!by) return undefined;
  const tracked = scope.tracked.has(folder + name);
  return { by: tracked && firm ? own : by, kept: tracked && !firm };
}

export function inside(scope: Scope, folder: string, hiddenBy?: Verdict): Scope {
  const own = enter(scope.own, folder);
  const git = enter(scope.git, folder);
  const same = own === scope.own && git === scope.git && hiddenBy === scope.hiddenBy;
  return same ? scope : { ...scope, own, git, hiddenBy };
}

export const ignoredBy = ({ rule, origin }: Verdict): string => `ignored by "${rule}" in ${origin}`;

/** The file at `path`, or the first folder on the way to it, that the rules of an outermost scope leave out. */
export function excludedPart(
  outermost: Scope,
  path: string,
  isTracked: boolean,
): { path: string; reason: string } | undefined {
  let scope: Scope = { ...outermost, tracked: { has: () => isTracked } };
  let folder = '';
  for (const name of path.match(/[^/]+\/?/g) ?? []) {
    const match = assess(scope, folder, name);
    folder += name;
    if (match && !match.kept) return { path: folder, reason: ignoredBy(match.by) };
    if (name.endsWith('/')) scope = inside(scope, folder, match?.by);
  }
  return undefined;
}
