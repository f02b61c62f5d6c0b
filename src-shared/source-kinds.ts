// A Source names some context, such as `{ kind: 'file', uri }`. Here are the parameters of each kind, and a table of
// all else that both extensions know about it. In src-vscode, bridge/check-params.ts checks the parameters, and
// sources/ gathers the text.

export interface AtUri {
  uri: string;
}

/** Names something that VS Code keeps in memory. */
export interface WithId {
  id: string;
}

/** 1-based. Both lines are included; `endColumn` is the first column that is not. */
export interface LinesAtUri extends AtUri {
  startLine: number;
  endLine: number;
  startColumn?: number;
  endColumn?: number;
}

interface WithFiles {
  /** The files that the patches touch follow them, whole. */
  withFiles?: boolean;
}

interface InProject {
  /** The URI of a workspace folder, or of a repository inside one. Without it, every repository is asked. */
  folder?: string;
}

/** With neither `base` nor `staged`, all that is not committed. */
export interface DiffRange extends WithFiles, InProject {
  /** A branch, a tag or a commit. The diff starts where the current branch left it. Or a range: `v1..v2`. */
  base?: string;
  staged?: boolean;
}

export interface AtCommit extends WithFiles, InProject {
  hash: string;
}

export interface SetName {
  name: string;
  /** The URI of its first workspace folder, which tells it from the sets of that name in other projects. */
  folder?: string;
  /** Of the instructions that the user was shown, so that changed ones are never inserted unseen. */
  digest?: string;
}

export interface WithQuery {
  /** Patterns, or a query that starts with `text:` or `re:`. */
  query: string;
  /** The URI of the window's first workspace folder, which tells one query in two projects apart. */
  folder?: string;
  /** Only for `lines` and `request`: the files and folders that a search keeps to, from their workspace folder. */
  within?: string[];
}

/** Its `query` is a line of a reply without the `@`, such as `src/tax.py:40-80`. */
export interface WithRequest extends WithQuery {
  /** The reply asks for too much. This many requests, from this one on, are only said not to be taken. */
  untaken?: number;
  /** For `terminal`: what the conversation was sent. */
  blockIds?: string[];
}

export interface OutputId extends WithId {
  /** Its label. */
  name: string;
}

/** What a conversation was sent. */
export interface SentIds {
  /** In the order in which they were sent. */
  blockIds: string[];
  /** Those of them that the user changed before sending. What the model got of them is not known. */
  editedIds?: string[];
  /** Those whose message seems to have been edited or deleted since. */
  goneIds?: string[];
  /** What else it was sent, which no window can compare. `path` names the thing, for people. */
  missing?: { path: string; reason: string }[];
}

interface KindRow<Params> {
  /** The block's `metadata.type`. */
  type: string;
  /** The tag around the block's text. */
  tag: string;
  /** Names the kind. A Source with a `uri` is labelled with the name of its file or folder instead. */
  label: string;
  /** What the parameters add to the label, as in `auth.py (10-20)`. */
  labelEnd?: (params: Params) => string;
  /** Only for a kind that needs no parameters. It gives the kind a row in the menu, with these words. */
  detail?: string;
  /** An SVG path, drawn as a line in a box of 16 by 16. */
  icon: string;
  /** What a Source does when the message already holds its block. Only a send from VS Code will `repeat`. */
  secondPick: 'refuse' | 'repeat' | 'replace';
  /** Equal for two Sources that name the same thing. The type of its argument declares the kind's parameters. */
  id: (params: Params) => string;
}

/** Only within one line can two selections have the same lines, so only there do the columns count. */
function snippetId({ uri, startLine, endLine, startColumn = 1, endColumn }: LinesAtUri): string {
  const id = `${uri}::snippet::${startLine}-${endLine}`;
  const isPartOfLine = startLine === endLine && (startColumn > 1 || endColumn !== undefined);
  return isPartOfLine ? `${id}::${startColumn}-${endColumn ?? ''}` : id;
}

const filesLabel = ({ withFiles }: WithFiles): string => (withFiles ? ' with files' : '');

function diffLabel(range: DiffRange): string {
  const { base, staged } = range;
  if (staged) return ` (staged)${filesLabel(range)}`;
  if (!base) return filesLabel(range);
  return ` (${base.includes('..') ? base : `since ${base}`})${filesLabel(range)}`;
}

function diffId({ base, staged, folder = '' }: DiffRange): string {
  if (staged) return `${folder}::diff::staged`;
  return base === undefined ? `${folder}::diff` : `${folder}::diff::base::${base}`;
}

/** `text:round in src, test` */
export const queryLabel = ({ query, within }: WithQuery): string =>
  within ? `${query} in ${within.join(', ')}` : query;

/** With the ids, it leaves out the commands that the conversation has. */
const terminalId: (sent: Partial<SentIds>) => string = () => '::terminal';

const CHANGES_ICON = 'M3 7a5 5 0 019-2M12.5 2v3h-3M13 9a5 5 0 01-9 2M3.5 14v-3h3';
const TERMINAL_ICON = 'M2 3h12v10H2zM5 6.5l2 1.5-2 1.5M9 10h2';

export const SOURCE_KINDS = {
  file: {
    type: 'file_content',
    tag: 'FileContents',
    label: 'File',
    icon: 'M9 2H4v12h8V5L9 2v3h3',
    secondPick: 'refuse',
    id: ({ uri }: AtUri) => uri,
  },
  folder: {
    type: 'folder_content',
    tag: 'FileContents',
    label: 'Folder',
    labelEnd: () => '/',
    icon: 'M2 4h4l1.5 1.5H14V13H2z',
    secondPick: 'refuse',
    id: ({ uri }: AtUri) => uri,
  },
  tree: {
    type: 'FileTree',
    tag: 'FileTree',
    label: 'File Tree',
    icon: 'M3 2v10h4M3 6h4M9 4.5h4v3H9zM9 10.5h4v3H9z',
    secondPick: 'refuse',
    id: ({ uri }: AtUri) => `${uri}::FileTree`,
  },
  codebase: {
    type: 'codebase_content',
    tag: 'FileContents',
    label: 'Full Codebase',
    icon: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
    secondPick: 'refuse',
    id: ({ uri }: AtUri) => `${uri}::codebase`,
  },
  snippet: {
    type: 'CodeSnippet',
    tag: 'CodeSnippet',
    label: 'Snippet',
    labelEnd: ({ startLine, endLine }: LinesAtUri) => ` (${startLine}-${endLine})`,
    icon: 'M5 5L2 8l3 3M11 5l3 3-3 3M9 3.5l-2 9',
    secondPick: 'repeat',
    id: snippetId,
  },
  problems: {
    type: 'Problems',
    tag: 'Problems',
    label: 'Problems',
    detail: 'Errors and warnings',
    icon: 'M8 2.5l6 11H2zM8 7v2.5M8 11.5v.1',
    secondPick: 'replace',
    id: () => '::problems',
  },
  diff: {
    type: 'GitDiff',
    tag: 'GitDiff',
    label: 'Git Diff',
    labelEnd: diffLabel,
    detail: 'Uncommitted changes',
    icon: 'M8 2v7M4.5 5.5h7M4.5 13h7',
    secondPick: 'replace',
    id: diffId,
  },
  commit: {
    type: 'GitDiff',
    tag: 'GitDiff',
    label: 'Commit',
    labelEnd: (commit: AtCommit) => ` ${commit.hash.slice(0, 7)}${filesLabel(commit)}`,
    icon: 'M1.5 8h4M10.5 8h4M5.5 8a2.5 2.5 0 005 0 2.5 2.5 0 00-5 0',
    secondPick: 'replace',
    id: ({ folder = '', hash }: AtCommit) => `${folder}::commit::${hash}`,
  },
  set: {
    type: 'set_content',
    tag: 'FileContents',
    label: 'Set',
    icon: 'M4 2h8v12l-4-3-4 3z',
    secondPick: 'refuse',
    id: ({ folder = '', name }: SetName) => `${folder}::set::${name}`,
  },
  matching: {
    type: 'matching_content',
    tag: 'FileContents',
    label: 'Matching Files',
    icon: 'M6 2h7v9H6zM3 5v9h7',
    secondPick: 'refuse',
    id: ({ folder = '', query }: WithQuery) => `${folder}::matching::${query}`,
  },
  lines: {
    type: 'MatchingLines',
    tag: 'MatchingLines',
    label: 'Matching Lines',
    icon: 'M2 4h1M5.5 4H14M2 8h1M5.5 8H14M2 12h1M5.5 12H14',
    secondPick: 'replace',
    id: (search: WithQuery) => `${search.folder ?? ''}::lines::${queryLabel(search)}`,
  },
  request: {
    type: 'Requested',
    tag: 'Requested',
    label: 'Request',
    icon: 'M5.5 5.5a2.5 2.5 0 114 2C8.5 8.2 8 8.7 8 10M8 13v.1',
    secondPick: 'replace',
    id: (request: WithRequest) => `${request.folder ?? ''}::request::${queryLabel(request)}`,
  },
  changes: {
    type: 'Changes',
    tag: 'Changes',
    label: 'Changes',
    icon: CHANGES_ICON,
    secondPick: 'replace',
    // Each window has blocks of its own, so a message can hold the changes of several.
    id: ({ blockIds }: SentIds) => `::changes::${blockIds[0] ?? ''}`,
  },
  since: {
    type: 'Since',
    tag: 'Since',
    label: 'Since last message',
    icon: CHANGES_ICON,
    secondPick: 'replace',
    id: ({ blockIds }: SentIds) => `::since::${blockIds[0] ?? ''}`,
  },
  terminal: {
    type: 'TerminalOutput',
    tag: 'TerminalOutput',
    label: 'Terminal',
    detail: 'Recent commands and their output',
    icon: TERMINAL_ICON,
    secondPick: 'replace',
    id: terminalId,
  },
  output: {
    type: 'TerminalOutput',
    tag: 'TerminalOutput',
    label: 'Output',
    icon: TERMINAL_ICON,
    secondPick: 'replace',
    id: ({ id }: OutputId) => `::output::${id}`,
  },
  debug: {
    type: 'DebugState',
    tag: 'DebugState',
    label: 'Debugger',
    detail: 'Stack and variables where it is paused',
    icon: 'M5 6a3 3 0 016 0v4a3 3 0 01-6 0zM5 7h6M2 8.5h3M11 8.5h3M3 13l2-2M13 13l-2-2M3 4l2 2M13 4l-2 2',
    secondPick: 'replace',
    id: () => '::debug',
  },
  activity: {
    type: 'Activity',
    tag: 'Activity',
    label: 'Activity',
    detail: 'What you have been doing',
    icon: 'M1.5 8h3l2-5 3 10 2-5h3',
    secondPick: 'replace',
    id: () => '::activity',
  },
  edits: {
    type: 'EditFormat',
    tag: 'EditFormat',
    label: 'Edit Format',
    icon: 'M3 13l.5-3L11 2.5 13.5 5 6 12.5zM9.5 4L12 6.5',
    secondPick: 'refuse',
    id: () => '::edits',
  },
  refusals: {
    type: 'RefusedEdits',
    tag: 'RefusedEdits',
    label: 'Refused Edits',
    icon: 'M2 3h12v8H7l-3 3v-3H2zM8 5v2M8 9v.1',
    secondPick: 'replace',
    id: ({ id }: WithId) => `::refusals::${id}`,
  },
} as const satisfies Record<string, KindRow<never>>;

type Table = typeof SOURCE_KINDS;
export type SourceKind = keyof Table;
export type BlockType = Table[SourceKind]['type'];

type ParamsOf<Kind extends SourceKind> = Table[Kind]['id'] extends () => string
  ? object
  : Parameters<Table[Kind]['id']>[0];
export type SourceOf<Kind extends SourceKind> = { kind: Kind } & ParamsOf<Kind>;
export type Source = { [Kind in SourceKind]: SourceOf<Kind> }[SourceKind];

/** A kind that describes the editor's present state. It needs no parameters, and so has a row in the menu. */
export type LiveKind = {
  [Kind in SourceKind]: Table[Kind] extends { detail: string } ? Kind : never;
}[SourceKind];

export const isSourceKind = (kind: unknown): kind is SourceKind =>
  typeof kind === 'string' && Object.hasOwn(SOURCE_KINDS, kind);
export const isLive = (kind: string): kind is LiveKind =>
  isSourceKind(kind) && 'detail' in SOURCE_KINDS[kind];
/** True for a Source that names files, and so can be picked again another day, or be saved in a set. */
export const holdsFiles = ({ kind }: Source): boolean =>
  ['file', 'folder', 'codebase', 'snippet', 'set', 'matching'].includes(kind);
export const LIVE_KINDS = Object.keys(SOURCE_KINDS).filter(isLive);

// TypeScript cannot see that a Source and the row of its kind agree on the parameters.
const rowOf = ({ kind }: Source): KindRow<Source> => SOURCE_KINDS[kind] as KindRow<Source>;

export const sourceId = (source: Source): string => rowOf(source).id(source);

/** `name` is that of the file, folder or set, for a Source that has one. */
export function sourceLabel(source: Source, name?: string): string {
  const { label, labelEnd } = rowOf(source);
  return (name ?? label) + (labelEnd?.(source) ?? '');
}
