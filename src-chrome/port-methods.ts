// What the chat tabs, the popup and the worker ask of each other, over Chrome's ports.
import type { Report } from '../src-shared/block/report';
import { Peer, type Handlers } from '../src-shared/peer';
import type {
  Block,
  Delivery,
  EditorMethods,
  Identity,
  Item,
  SentState,
  Workspace,
} from '../src-shared/protocol';
import type { Source } from '../src-shared/source-kinds';

/** What is kept of a block for its chip. Never its text. `checksum` is of the text as it went into the draft. */
export type BlockRecord = Report & Pick<Block, 'metadata' | 'source' | 'digest'> & { checksum?: number };

export interface Status {
  firstPort: number;
  /** Each as it last described itself. */
  windows: (Workspace & { port: number })[];
  /** Ports that answered, but not as a window that admits us. */
  foreign: number[];
  /** Ports that are open and have not answered, as that of a busy window. They go on being tried. */
  silent: number[];
}

/** What the picker and the popup say of `Status.silent`. */
export const silenceAt = (ports: number[]): string =>
  `Port ${ports.join(', ')} is open but has not answered. If that is VS Code, it is busy, and connects once it answers. ` +
  'If not, start VS Code with the Context Bridge extension.';

/** The two extensions update at different times. This is all that is said when VS Code's is behind. */
export const UPDATE_EDITOR = 'Update the Context Bridge extension in VS Code to use this.';

/** Equal for two items or blocks that are the same thing, whichever windows they came from. */
export const identityKey = ({ authority, content_source_id }: Identity): string =>
  `${authority} ${content_source_id}`;

/** A window has a new id after each reload, so an item or a block finds its window again by its folder. */
export const hasFolderOf = ({ authority, folders }: Workspace, identity: Identity): boolean =>
  authority === identity.authority && folders.some(({ uri }) => uri === identity.workspaceFolderUri);

/** What a chat tab adds to the popup's diagnostics. None of it is the page's text. */
export interface TabDiagnostics {
  /** What works on the page, in a few sentences. Absent when the tab has no content script that answers. */
  checks?: string[];
  engine?: string;
  /** A code only, since a message may name a file. */
  lastError?: string;
}

/** The model's latest reply, as the page shows it. */
export interface Reply {
  /** Empty when nothing that we can read follows the user's last message. */
  markdown: string;
  isStreaming: boolean;
  /** The page draws only the lines of code that are in view, so a block is not whole. */
  lacksLines: boolean;
  /** It has a canvas or an artifact whose text is not on the page, or not as code. */
  hasUnreadPanel?: true;
}

/** What a reply would do to one file, in words for its row. */
export interface ListedFile {
  name: string;
  /** Its folder, or both paths of a rename. */
  place: string;
  /** `Edit +3 −1`, `Already applied`. */
  outcome: string;
  reason?: string;
  /** Some edit has no place, which the model could mend. */
  isRefused: boolean;
  /** The review has something of it to accept or to place. */
  goesToReview: boolean;
}

export type NamedWindow = Pick<Workspace, 'windowId' | 'name'>;

/** What a reply would do in the window that it fits best. */
export interface EditList {
  files: ListedFile[];
  /** The first words of each code block that went to no file. */
  unused: string[];
  /** `2 files, +3 −1 · 1 refused` */
  summary: string;
  /** Why there are no files, or what holds for all of them. */
  note: string;
  /** The window, when it has something to review. */
  review?: NamedWindow;
  /** The note for the model, when a file is refused or every block is unused. */
  refusals?: Item;
}

/** How a tab names a conversation. */
export interface ConversationKey {
  /** Random. The conversation has another in each page that shows it, as after a reload. */
  id: string;
  /** Such as `c/68f1`. Absent where several conversations share an address. */
  address?: string;
}

/** A conversation, and what the page shows of it. */
export interface ShownConversation {
  conversation: ConversationKey;
  /** The ids of blocks, and the other marks that were looked for, which the page shows now. */
  marks: string[];
  /** Those that it has shown since it was loaded. */
  earlierMarks: string[];
  /** Those of `marks` that are the ids of blocks with files. */
  fileBlockIds: string[];
}

/** For a conversation whose page has not been read. */
export const unread = (conversation: ConversationKey): ShownConversation => ({
  conversation,
  marks: [],
  earlierMarks: [],
  fileBlockIds: [],
});

/** A block as it left with a message. */
export interface BlockSent {
  id: string;
  tag?: string;
  /** Of its text in the draft. */
  checksum?: number;
  isAttached?: boolean;
}

/** A window, and the URI of one of its workspace folders. */
export type Project = NamedWindow & { folder?: string };

/** What the picker shows of earlier messages. */
export interface SentList {
  /** By authority and `content_source_id`. */
  statuses: SentState['statuses'];
  /** The blocks that the model has as they were made, and the checksums of their `identityKey`s. */
  blockIds: string[];
  keys: number[];
  /** Where its files came from, the latest first, and each window once. Absent if it was sent none. */
  projects?: Project[];
  /** One for each window in which something has changed. */
  changes: Item[];
  /** One for each window that has anything new. */
  since: Item[];
  /** By window. */
  covered: Record<string, SentState['covered']>;
  /** What to say when there is no such item. */
  whyNothing: string;
  /** What could not be compared. */
  note: string;
  /** The files of the last message that had any, in whichever conversation. */
  recent: Item[];
  /** That message was in this conversation. */
  isRecentFromHere?: boolean;
}

/** What one part holds of one block: its id, and its lines such as `File: src/cart.py`. */
export interface SliceHeaders {
  id: string;
  headers: string[];
}

export type PickedFile = Identity & { source: Source };

/** A proposal has digests, which stay in the worker, so a tab gets one only as an `EditList`. */
export type RelayedMethod = Exclude<keyof EditorMethods, 'propose_edits'>;

/** What the worker answers, to chat tabs and to the popup. */
export type WorkerMethods = {
  /** With `reconnect`, ports that refused us are tried again first. */
  status: (params: { reconnect?: boolean }) => Status;
  /** Passes a request on to one VS Code window. */
  relay: (params: { windowId: string; method: RelayedMethod; params: object }) => unknown;
  /** The chat that was used last gets what VS Code sends. */
  chat_used: (params: { host: string; usedAt: number }) => void;
  /** Keeps a block's record, so that its chip survives a reload of the tab. */
  remember: (params: { record: BlockRecord }) => void;
  recall: (params: { ids: string[] }) => Record<string, BlockRecord>;
  tab_diagnostics: (params: { tabId: number }) => TabDiagnostics;
  /** A dry run in every window. It tries the page's words against the files, so the user has to ask for it. */
  list_edits: (params: { reply?: Reply; conversation: ConversationKey }) => EditList;
  open_review: (params: { reply: string; window: NamedWindow; conversation: ConversationKey }) => EditList;
  /** `returnedIds` are of blocks that a failed send has put back. With no blocks, it only tells a new address. */
  note_sent: (params: {
    conversation: ConversationKey;
    blocks?: BlockSent[];
    /** A word by which the conversation may be known after a reload. */
    mark?: string;
    returnedIds?: string[];
  }) => void;
  /** Words that were sent in earlier conversations. If the page shows one, it is that conversation, reloaded. */
  marks_to_look_for: (params: { conversation: ConversationKey }) => string[];
  compare_sent: (params: ShownConversation) => SentList;
  /** The tags of the blocks that it was sent. No file is compared. */
  tags_sent: (params: ShownConversation) => string[];
  /** Erases the record of every conversation, and Recent. */
  forget: (params: object) => void;
  /** Gives the words that send the user to VS Code. `unknown` name the blocks that have no record. */
  save_set: (params: { files: PickedFile[]; name?: string; unknown: string[] }) => string;
  /** A block was split. Each slice may or may not be sent, so the worker notes which files it has. */
  note_slices: (params: { blockId: string; slices: SliceHeaders[] }) => void;
};

/** What a chat tab answers. */
export type TabMethods = {
  /** `deadline` is a time, as from `Date.now()`. Once it has passed the block is refused. */
  insert_block: (params: { block: Block; deadline: number }) => { delivery: Delivery };
  diagnostics: (params: object) => TabDiagnostics;
  /** The conversation that is on screen now. */
  conversation: (params: object) => ConversationKey;
  /** A VS Code window has connected or gone. */
  windows_changed: (params: object) => void;
};

/** The popup answers nothing. */
export type NoMethods = Record<never, never>;

/** Requests that are still waiting when the port closes fail with `lostMessage`. */
export function peerOver<Theirs extends WorkerMethods | TabMethods, Ours extends NoMethods>(
  port: chrome.runtime.Port,
  handlers: Handlers<Ours>,
  lostMessage: string,
): Peer<Theirs, Ours> {
  const peer = new Peer<Theirs, Ours>((message) => port.postMessage(message), handlers);
  port.onMessage.addListener((message) => peer.receive(message));
  port.onDisconnect.addListener(() => {
    // Chrome logs the error unless it is read.
    void chrome.runtime.lastError;
    peer.close(lostMessage);
  });
  return peer;
}
