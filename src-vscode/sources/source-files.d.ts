/** The build writes this module from the folder `sources`, so that a new kind needs no entry in a list. */
declare module 'source-files' {
  type Gather = import('./content').Gather;
  type Glance = import('./content').Glance;
  type SourceKind = import('../../src-shared/source-kinds').SourceKind;
  type LiveKind = import('../../src-shared/source-kinds').LiveKind;

  /** What each file exports, by its name: `diff` for `diff.ts`. */
  export const SOURCE_FILES: Record<Exclude<SourceKind, 'codebase'>, { gather: Gather }> &
    Record<LiveKind, { glance: Glance }>;
}
