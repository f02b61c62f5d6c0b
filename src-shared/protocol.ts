// What the two extensions say to each other over the socket. It is public, and docs/protocol.md describes it.
import type { BlockType, LiveKind, SentIds, Source } from './source-kinds';

export const DEFAULT_PORT = 30001;
export const PORT_COUNT = 10;
export const MAX_BLOCK_BYTES = 32 * 1024 * 1024;
export const MAX_FRAME_BYTES = 1024 * 1024;
export const MAX_RESULTS = 50;
export const MAX_EDITED_FILES = 200;
export const MAX_SENT_BLOCKS = 5000;

/** What an item and its block share. Two are the same thing when `authority` and the source id agree. */
export interface Identity {
  content_source_id: string;
  label: string;
  workspaceFolderUri: string | null;
  workspaceFolderName: string | null;
  windowId: string;
  authority: string;
  /** Relative to the workspace folder; in full for a file outside it. */
  path?: string;
}

export interface Item extends Identity {
  source: Source;
  score: number;
  uri?: string;
  /** A matching line, or the kind of a symbol. */
  detail?: string;
  /** The matching line's number, in a search of contents. */
  line?: number;
  /** A snippet that a search found, such as a symbol or a matching line, and no range that the user typed. */
  isHit?: boolean;
  /** Offsets in `path` of the letters that the query matched. */
  matched?: number[];
  /** An estimate, where it came at no cost. */
  tokens?: number;
  /** Too loose a match to be preselected. */
  weak?: boolean;
  /** Only for an ignored file or folder: why searches and folder blocks pass over it. */
  ignored?: string;
  /** Only for a set. The item's `detail` then gives the summary and the instructions on one line. */
  set?: {
    /** `Set of src/, README.md` */
    summary: string;
    /** To be shown before they are inserted. */
    instructions: string;
    /** The set is in the project's settings, so someone else may have written the instructions. */
    isFromProject: boolean;
  };
}

export type LeftOutKind =
  | 'ignored'
  | 'git-data'
  | 'binary'
  | 'large'
  | 'credentials'
  | 'link'
  | 'special'
  | 'unreadable'
  | 'unsaved'
  | 'too-many'
  | 'cut'
  | 'no-match'
  | 'forgotten'
  | 'sent'
  | 'git-failed';

export interface LeftOut {
  path: string;
  /** For programs. */
  kind?: LeftOutKind;
  /** For people. */
  reason: string;
  /** Present when the user can still add it by name. */
  source?: Source;
}

/** One file as a block gave it. */
export interface SentFile {
  /** From its `root`. */
  path: string;
  /** Of the text that the block gave, masks included. Empty when the block said that the file is gone. */
  digest: string;
  /** The first and the last, when it gave only some lines. */
  lines?: [number, number];
  /** `10-20`, as they were picked, and a digest of the first of them. They name the snippet wherever its lines move. */
  pickedLines?: string;
  firstLine?: string;
  /** The path by which it is a credential file. It stays one under any later name. */
  credentialFile?: string;
  /**
   * Set when the block did not give this text itself. The model has it by a `patch` to an earlier one, or by its own
   * `edits`, or has never had more than `parts` of it.
   */
  basis?: 'patch' | 'edits' | 'parts';
  /** Digests of the errors that it had. */
  errors?: string[];
  /** In a reply's record: how its edits to this file were placed. */
  status?: ProposedFile['status'];
  /** Once the user has accepted those: the digest of the text that they make. `digest` is of the text before them. */
  proposed?: string;
}

/** Which files a block gave. With this, a window that has lost the block can still tell what has changed. */
export interface SentBlock {
  /** `root` is the URI of a workspace folder, or of a file outside one. `prefix` precedes a path in its header. */
  roots: { root: string; prefix: string; files: SentFile[] }[];
  /** The folder, codebase or set that it gave, whose new files are changes too. */
  group?: Source;
  /** What tells that folder on the disk, under any later name. */
  folderIdentity?: string;
  /** A set's patterns when it was sent. Patterns that are added later may name files that the user never chose. */
  patterns?: string[];
  /** The user picked the file by its name. */
  isNamed?: boolean;
  /** When the block was begun, by the window's clock. */
  madeAt: number;
  /** It is a block of `changes` or `since`. */
  isChanges?: boolean;
  /** Digests of all the errors that the model knows of, once it has this block. */
  errors?: string[];
  /** A digest for each command that it gave. */
  runs?: string[];
  /** The digest of what it said of a reply's edits. */
  fate?: string;
  /** Set when this is no block, but the record of a reply whose edits the user has reviewed. */
  review?: { isOpen: boolean; isUndone: boolean };
}

/** How the files of some blocks stand now. */
export interface SentState {
  /** By the `content_source_id` of each file, folder and set. */
  statuses: Record<string, 'sent' | 'changed'>;
  /** When something has changed: the item of `{kind: 'changes'}`, whose `detail` counts it. */
  changes?: Item;
  /** When anything is new: the item of `{kind: 'since'}`, whose `detail` says what. */
  since?: Item;
  /** The live Sources that have nothing for this conversation beyond what `since` gives. */
  covered?: LiveKind[];
  /** Files that could not be compared. */
  note?: string;
  /** The blocks that this window does not know. */
  unknownIds: string[];
}

/** On the socket `text` is a string. VS Code keeps it in chunks until then, and gives their type as `Text`. */
export interface Block<Text = string> {
  metadata: Identity & { unique_block_id: string; type: BlockType };
  text: Text;
  /** An estimate. */
  tokens: number;
  source: Source;
  /** Equal for two blocks with the same content. */
  digest: string;
  files: number;
  largest: { path: string; tokens: number }[];
  leftOut: LeftOut[];
  masked: { path: string; kind: string; count: number }[];
  /** Files whose text came out with replacement characters. */
  guessed: {
    path: string;
    /** The value of `files.encoding` for the file. */
    encoding: string;
    /** The VS Code setting that settles it. */
    setting?: 'files.encoding';
  }[];
  /** Absent when it gives no file, command or error. */
  holds?: SentBlock;
}

export type FilterType = 'gitignore' | 'default';

export interface Workspace {
  protocol: 1;
  version: string;
  windowId: string;
  authority: string;
  /** When the window last had the focus, by its own machine's clock, or 0. The worker puts it on the browser's. */
  focusedAt: number;
  /** How long ago that was. Absent if it never had it. */
  focusedAgoMs?: number;
  name: string;
  trusted: boolean;
  folders: { uri: string; name: string; filterType: FilterType }[];
  activeFile: Item | null;
  openFiles: Item[];
  selections: Item[];
  /** The kinds of Source that it serves. A window that lists none is of version 0.1, and has to be updated. */
  kinds?: string[];
}

export interface Found {
  items: Item[];
  /** Why the list is empty or incomplete. */
  note?: string;
}

/** What `get_block` would give for one request of a reply. */
export interface Answer {
  /** Its Source is the request. All else describes the block, so that a file is known as that file. */
  item: Item;
  tokens: number;
  /** It has not been tried against the files, and `tokens` is the most that it can be. */
  isLimit?: boolean;
  /** Why it gives nothing. Its block tells the model so. */
  reason?: string;
}

/** What a live Source holds now. */
export interface LiveState {
  /** A few words for its row in the menu, such as `3 errors, 1 warning`. */
  summary: string;
  /** An `empty` one gives no block. `failed` is a terminal with a failed command that has not been mended since. */
  status: 'empty' | 'present' | 'failed';
}

/** A kind that could not be read in time is left out. */
export type LiveStates = Partial<Record<LiveKind, LiveState>>;

/** The chat to which a browser would give a block. With no chat open, `tabId` is null. */
export interface Target {
  tabId: number | null;
  host: string;
  usedAt: number;
}

export type Delivery = 'inserted' | 'attached' | 'asking';

/** What a reply would do to one file. */
export interface ProposedFile {
  /** Relative to its workspace folder where it lies in one. For a rename, the new path. Empty when it is not known. */
  path: string;
  /** The old path of a rename. */
  from?: string;
  action: 'edit' | 'create' | 'delete' | 'rename';
  /**
   * `ready`: every edit quotes text that is in one place, or creates, deletes or renames by an explicit form.
   * `suggested`: some of it was placed by inference. `refused`: some edit has no place.
   */
  status: 'ready' | 'suggested' | 'unchanged' | 'refused';
  /** For people. It may quote the reply, and never quotes the file. */
  reason?: string;
  added: number;
  removed: number;
  /** Of a file that has edits to accept: the SHA-256, in hex, of the proposed text with LF line ends. */
  digest?: string;
  /** It is refused only for want of a path, which the review asks the user for. */
  needsPath?: boolean;
  /** It is refused, and has code that the user can place by hand in the review. */
  canBePlaced?: boolean;
}

/** A code block of a reply that went to no file. */
export interface UnusedBlock {
  /** Where it opens in the reply, from 1. */
  line: number;
  /** Its first words. */
  start: string;
  /** It holds only requests and `@run:` lines, and so is no code. */
  isRequest?: boolean;
}

export interface Proposal {
  files: ProposedFile[];
  unused: UnusedBlock[];
  /** What holds for the whole reply, such as that it is cut off. */
  note?: string;
  /** When a file is refused, or every block is unused: a note for the model, whose block says what failed and quotes the file. */
  refusals?: Item;
  /** Names the reply. It can be passed as a block's id, and then stands for the files that the user has accepted. */
  id?: string;
}

/** What VS Code answers. */
export type EditorMethods<Text = string> = {
  get_workspace: (params: object) => Workspace;
  search: (params: { query: string }) => Found;
  list_folder_contents: (params: { uri: string }) => { items: Item[]; filterType: FilterType };
  get_block: (params: { source: Source }) => Block<Text>;
  get_live_state: (params: object) => LiveStates;
  /** In place of a URI there may be the `content_source_id` of a live Source. */
  estimate_tokens: (params: { uris: string[] }) => { tokens: (number | null)[] };
  /** A path may end in `:10-20` or `:10`. `names` are of functions and classes. */
  find_paths: (params: { paths: string[]; names?: string[] }) => Found;
  /** Without `dryRun` it also opens the review. `blockIds` are the conversation's, and tell what the model has seen. */
  propose_edits: (params: {
    reply: string;
    dryRun?: boolean;
    claim?: boolean;
    blockIds?: string[];
    /** The client's own name for the conversation. Tell the Model hands it back in `insert_block`. */
    conversation?: string;
  }) => Proposal;
  /** One answer for each Source of the kind `request`. It runs no search. */
  describe_requests: (params: { sources: Source[] }) => { answers: Answer[] };
  /** Answers at once. Nothing runs until the user confirms it in VS Code, and its output then comes by `insert_block`. */
  propose_command: (params: { command: string; conversation?: string; folder?: string }) => object;
  /** Each workspace folder's files of instructions for a model, such as `AGENTS.md`. */
  find_instructions: (params: object) => Found;
  /** The files that a draft is clearly about, if any. */
  suggest_files: (params: { text: string }) => Found;
  compare_sent: (params: SentIds) => SentState;
  /** Those of `names` that the code of these blocks defines. It reads no file. */
  find_sent_names: (params: { blockIds: string[]; names: string[] }) => { names: string[] };
  /** The record of a block that the client did not get itself, as when the user has pasted it. */
  recall_block: (params: { blockId: string }) => { holds?: SentBlock; checksum?: number };
  /** Tells the window of a block that it does not know. A long list of files takes several calls. */
  restore_block: (params: { blockId: string; holds: SentBlock }) => object;
  /** Answers at once. Nothing is saved until the user confirms it in VS Code. `others` name what cannot be in it. */
  save_set: (params: { sources: Source[]; name?: string; others?: string[] }) => object;
  register_active_target: (params: Target) => object;
};

/** What the browser answers. */
export type BrowserMethods<Text = string> = {
  /** With a `conversation`, the block goes there or nowhere. Without, it goes to the chat that was used last. */
  insert_block: (params: { block: Block<Text>; timeoutMs: number; conversation?: string }) => {
    delivery: Delivery;
  };
  /** The user has accepted, discarded or undone a reply that was claimed for `conversation`. This is its record now. */
  note_reply: (params: { blockId: string; conversation: string; holds: SentBlock }) => object;
};
