// What each technique of editing gives, a `Composer`, and the events from which the techniques build their routes.
// The techniques are in engines.ts, which also chooses among them.

/** A range of the draft. `end` is the first offset that is not in it. */
export interface Span {
  start: number;
  end: number;
}

/**
 * One way to replace the selection with text; '' removes it. A route may wait for microtasks but never for a
 * task, so that no key press can land in the middle of it.
 */
export type Route = (text: string) => void | Promise<void>;

export type Moment = 'writing' | 'sending';

/** A chat's text box. Every offset is into the text that `read` gives. */
export interface Composer {
  element: HTMLElement;
  /** The editor library that the site has built its text box with. */
  engine: 'textarea' | 'ProseMirror' | 'Quill' | 'Lexical' | 'contenteditable';
  /**
   * The draft, with one \n between lines. An atom, which is an inline thing that is not text, such as a site's
   * own mention chip, reads as U+FFFC.
   */
  read(): string;
  /** Undefined while the selection is elsewhere. */
  caret(): Span | undefined;
  select(start: number, end: number): void;
  /** Best first. The next is tried when the site ignores or changes what one has written. */
  routes: Route[];
  /** Tried before those for the user's own words, where they would not come out as plain text, as if typed. */
  asWords?: Route;
  /** Present where the site may turn the draft into Markdown as it sends. Reading back cannot see that. */
  markdown?: {
    /** Gives the routes that are safe for a block now. It may take the focus, and turn the user's links into text. */
    prepare(moment: Moment): Promise<Route[]>;
    /** After `prepare`: whether this text of the draft would be sent as it reads. */
    spares(span: Span): boolean;
    /** How a block goes in, for the user, unless it is as plain text. It leaves the draft alone. */
    writtenAs(): string | undefined;
  };
}

export function caretOrEnd(composer: Pick<Composer, 'caret' | 'read'>): Span {
  return composer.caret() ?? caretAt(composer.read().length);
}

export const caretAt = (offset: number): Span => ({ start: offset, end: offset });

/** Where an offset ends up once `replaced` has given way to `newLength` characters. */
export function offsetAfterEdit(offset: number, replaced: Span, newLength: number): number {
  if (offset <= replaced.start) return offset;
  return replaced.start + newLength + Math.max(offset - replaced.end, 0);
}

/** Browsers swap spaces and no-break spaces next to an edit, to keep them visible. Compare drafts through this. */
export const plainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');

/** More than any engine needs: each commits an edit in a microtask, or in one that the first queues. */
const MICROTASKS_TO_COMMIT = 8;

/** Lets the engine catch up with an edit. It waits for no task, so no key press can come in between. */
export async function committed(): Promise<void> {
  for (let turn = 0; turn < MICROTASKS_TO_COMMIT; turn++) await Promise.resolve();
}

/** The flags that the browser sets on an event of the user's own. */
export const LIKE_A_USER = { bubbles: true, cancelable: true, composed: true };

export function transferOf(type: string, data: string): DataTransfer {
  const transfer = new DataTransfer();
  transfer.setData(type, data);
  return transfer;
}

/** True when the page has cancelled the paste, to deal with it itself. */
export function paste(element: HTMLElement, clipboardData: DataTransfer): boolean {
  return !element.dispatchEvent(new ClipboardEvent('paste', { ...LIKE_A_USER, clipboardData }));
}

/** Sites turn a long paste into an attachment: Open WebUI above 1,000 characters, and Kimi above 4,000 bytes. */
export const MAX_PASTE = 1000;

/** Pieces of at most `length` code units. No emoji's surrogate pair is cut. */
export const chunksOf = (text: string, length = MAX_PASTE): string[] =>
  text.match(new RegExp(`.{1,${length - 1}}[\\udc00-\\udfff]?`, 'gs')) ?? [];

export function pasteInChunks(element: HTMLElement, text: string): void {
  for (const chunk of chunksOf(text)) paste(element, transferOf('text/plain', chunk));
}

export function pressBackspace(element: HTMLElement): void {
  const key = { key: 'Backspace', code: 'Backspace', keyCode: 8 };
  element.dispatchEvent(new KeyboardEvent('keydown', { ...LIKE_A_USER, ...key }));
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
