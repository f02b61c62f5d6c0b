// Which blocks the unsent message holds. The draft is the truth: a block is in the message while its id is in the
// draft, so deleting by hand, undo and a restored draft need no code of their own. sends.ts says how a block has left.
//
// A block's record is what its chip shows: its metadata and report, and never its text. The worker stores records for
// the browser session, so that a draft that is restored after a reload has its chips again.
import type { Block, Identity, LeftOut } from '../../../src-shared/protocol';
import { SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { estimateTokens } from '../../../src-shared/tokens';
import type { Composer } from '../../composers/composer';
import { isOnPage, isTextarea } from '../../composers/page-tree';
import { identityKey, type BlockRecord } from '../../port-methods';
import { childOf, lifetime, onAbort } from '../tab/lifetime';
import { currentSite } from '../tab/site';
import { askWorker } from '../tab/worker-port';
import { openingTags, scanBlocks } from './block-text';
import { isInFolderBlock, pathsIn, placeOf, type Place } from './choose-delivery';

/** The draft is read this long after the last key, so a burst of typing costs one look at it. */
const QUIET_MS = 120;
/** An edit of this many characters is worth a new estimate. */
const RECOUNT_CHARS = 200;
const MAX_LEFT_OUT = 200;
const NO_IDS = { blockIds: [], editedIds: [], goneIds: [] };

/** By block id. `undefined` marks an id that the worker does not know either, so that it is asked only once. */
const records = new Map<string, BlockRecord | undefined>();

/** These come by the hundred, and must not crowd out a source file that is missing. */
const isRoutine = ({ kind }: LeftOut): boolean => kind === 'ignored' || kind === 'binary';

export function toRecord(block: Block): BlockRecord {
  const { metadata, digest, tokens, files, largest, masked, guessed } = block;
  // With the ids of all earlier blocks in each record, the store would grow as the square of the sends.
  const source = 'blockIds' in block.source ? { ...block.source, ...NO_IDS } : block.source;
  const notable = block.leftOut.filter((entry) => !isRoutine(entry));
  const kept = [...notable, ...block.leftOut.filter(isRoutine)].slice(0, MAX_LEFT_OUT);
  const leftOut = kept.map(({ path, kind, reason, source }) => ({ path, kind, reason, source }));
  const moreLeftOut = block.leftOut.length - kept.length;
  return { metadata, source, digest, tokens, files, largest, masked, guessed, leftOut, moreLeftOut };
}

export function keepRecord(block: Block, checksum?: number): BlockRecord {
  const record = { ...toRecord(block), checksum };
  records.set(block.metadata.unique_block_id, record);
  askWorker('remember', { record }).catch(() => undefined);
  return record;
}

interface AttachedFile {
  name: string;
  /** False once the file has been sent, or removed with the site's own button. */
  isShown: () => boolean;
}

/** A block in the draft, or in a file attached to it. */
export interface PlacedBlock {
  id: string;
  tokens: number;
  /** The paths that its `File:` headers name. */
  paths: string[];
  /** It holds only some of its Source, which was split. */
  isPart?: boolean;
  tag: string;
  /** Absent for a block that this browser session did not insert. */
  record?: BlockRecord;
  attachment?: AttachedFile & { text: string };
}

export const idsOf = (blocks: readonly PlacedBlock[]): string[] => blocks.map(({ id }) => id);

const messages = new Map<Composer, Message>();
const subscribers: ((message: Message) => void)[] = [];

/** In characters. An edit that may have touched a tag counts as Infinity, so that the draft is read again. */
function sizeOfEdit({ type, target, oldValue }: MutationRecord): number {
  const before = oldValue ?? '';
  const after = target.nodeValue ?? '';
  const isInPlainText = type === 'characterData' && !/[<>]/.test(before) && !/[<>]/.test(after);
  return isInPlainText ? Math.max(1, Math.abs(after.length - before.length)) : Infinity;
}

/** The message that is being written in one composer. */
export class Message {
  private readonly life = childOf(lifetime);
  /** Ends when the composer leaves the page, or the page stops being a chat. */
  readonly signal = this.life.signal;
  private inDraft: PlacedBlock[] = [];
  private attached: PlacedBlock[] = [];
  /** What the draft was like when it was last scanned. */
  private scanned = { tags: '', length: 0 };
  private charsEditedSinceRefresh = 0;
  private refreshTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly composer: Composer) {
    this.watchDraft();
    onAbort(this.signal, () => messages.delete(composer));
  }

  get blocks(): readonly Readonly<PlacedBlock>[] {
    return [...this.inDraft, ...this.attached];
  }

  find(identity: Identity): PlacedBlock | undefined {
    const key = identityKey(identity);
    return this.blocks.find(({ record }) => record && identityKey(record.metadata) === key);
  }

  /** The block of a folder that already holds `inner`. One part of a split folder may lack some of an inner folder. */
  findFolderHolding(inner: Place): PlacedBlock | undefined {
    return this.blocks.find(({ record, paths, isPart }) => {
      if (!record || (isPart && inner.source.kind !== 'file')) return false;
      return isInFolderBlock(inner, placeOf(record), paths);
    });
  }

  /** An attachment leaves no trace in the draft, so the message has to be told of it. */
  addAttachment(blocks: Block[], file: AttachedFile): void {
    for (const block of blocks) {
      const { metadata, source, tokens, text } = block;
      const id = metadata.unique_block_id;
      const attachment = { ...file, text };
      const tag = SOURCE_KINDS[source.kind]?.tag;
      this.attached.push({ id, tag, tokens, paths: pathsIn(text), record: keepRecord(block), attachment });
    }
  }

  forgetAttachment(block: PlacedBlock): void {
    this.attached = this.attached.filter((other) => other !== block);
  }

  /** Catches up with the page, and tells the subscribers. */
  refresh(): void {
    if (this.signal.aborted) return;
    const { element } = this.composer;
    if (!isOnPage(element) || !currentSite()) return this.life.abort();
    this.charsEditedSinceRefresh = 0;
    // Far cheaper than `read`, and enough to tell that nothing has happened to a block.
    const rawText = isTextarea(element) ? element.value : element.textContent;
    const tags = openingTags(rawText);
    const estimatesAreStale = tags !== '' && Math.abs(rawText.length - this.scanned.length) > RECOUNT_CHARS;
    if (tags !== this.scanned.tags || estimatesAreStale) {
      this.scanned = { tags, length: rawText.length };
      this.scanDraft();
    }
    this.attached = this.attached.filter(({ attachment }) => attachment?.isShown());
    for (const subscriber of subscribers) subscriber(this);
  }

  private refreshSoon(): void {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => this.refresh(), QUIET_MS);
  }

  private watchDraft(): void {
    const { element, engine } = this.composer;
    const { signal } = this;
    // A look at a long draft costs a millisecond, which ordinary typing is spared.
    const edits = new MutationObserver((changes) => {
      for (const change of changes) this.charsEditedSinceRefresh += sizeOfEdit(change);
      if (this.charsEditedSinceRefresh > RECOUNT_CHARS || this.attached.length) this.refreshSoon();
    });
    edits.observe(element, { childList: true, characterDataOldValue: true, subtree: true });
    // A textarea's text is not in the DOM, so no observer sees it change.
    if (engine === 'textarea') element.addEventListener('input', () => this.refreshSoon(), { signal });
    // An element that leaves the page loses its size, which can be seen without observing the whole page.
    const removal = new ResizeObserver(() => {
      if (!element.isConnected) this.refreshSoon();
    });
    removal.observe(element);
    onAbort(signal, () => {
      edits.disconnect();
      removal.disconnect();
    });
  }

  private scanDraft(): void {
    const draft = this.composer.read();
    this.inDraft = scanBlocks(draft).map(({ id, tag, start, end }) => {
      const text = draft.slice(start, end ?? start);
      const isPart = /^<[^>]* part="/.test(text);
      const record = records.get(id);
      // The estimate follows the user's edits, as long as the block's end can be found.
      const tokens = text ? estimateTokens(text) : (record?.tokens ?? 0);
      return { id, tag, isPart, record, tokens, paths: pathsIn(text) };
    });
    // Without the worker, a chip shows no more than its tag and estimate.
    this.recallRecords().catch(() => undefined);
  }

  /** Asks the worker for the records that this tab has not seen. */
  private async recallRecords(): Promise<void> {
    const ids = idsOf(this.inDraft).filter((id) => !records.has(id));
    if (!ids.length) return;
    const stored = await askWorker('recall', { ids });
    for (const id of ids) records.set(id, Object.hasOwn(stored, id) ? stored[id] : undefined);
    this.scanDraft();
    this.refresh();
  }
}

/** The first call for a composer starts to watch its draft. */
export function messageIn(composer: Composer): Message {
  const message = messages.get(composer) ?? new Message(composer);
  messages.set(composer, message);
  return message;
}

export const allMessages = (): Message[] => [...messages.values()];

/** The message in whose composer an event began. */
export const messageAt = (event: Event): Message | undefined =>
  allMessages().find(({ composer }) => event.composedPath().includes(composer.element));

/** Calls `subscriber` after each refresh of any message, whether or not its blocks have changed. */
export function subscribeToMessages(subscriber: (message: Message) => void): void {
  subscribers.push(subscriber);
}
