// ProseMirror and Tiptap. A site that formats its draft sends Markdown, in which ordinary paragraphs are escaped:
// `__init__` arrives as `\_\_init\_\_`. So a block goes in as the first of these that the editor has:
//
// - ChatGPT's literal text, which is never formatted. One link elsewhere in the draft may still get it escaped, so the
//   user's links and inline code are made literal text too.
// - A code block, which Markdown leaves alone. It holds the whole block, with its tags and fences, so that the block is
//   also exact on a site that sends plain text.
// - One paragraph a line, but only while nothing in the draft is formatted.
import {
  caretOrEnd,
  chunksOf,
  committed,
  escapeHtml,
  MAX_PASTE,
  offsetAfterEdit,
  paste,
  pasteInChunks,
  transferOf,
  type Composer,
  type Moment,
  type Route,
  type Span,
} from './composer';
import { ATOM, childAfterCaret, domText, selectedChild, selectedRange } from './dom-text';
import { formattingIn, isCodeAround, isLink, type Formatted } from './formatting';
import { removeSelection, writeLines } from './paragraphs';

const LITERAL = 'data-prompt-literal-paste';
/** Each link takes an edit of its own, and the user would have to wait for more than this many. */
const MAX_TO_UNFORMAT = 50;

/** ChatGPT puts a code block into a frame, with a toolbar. */
const CODE_BLOCK = 'pre,div:has(pre)';

/** `keepsCode` means that a code block which is written into the editor's DOM stays there, and so on. */
interface Features {
  keepsParagraphs: boolean;
  keepsCode: boolean;
  keepsLiteral: boolean;
  /** It has literal text, if only from a paste. */
  hasLiteral: boolean;
}

export function proseMirror(element: HTMLElement): Composer {
  const text = domText(element);
  let features: Features | undefined;
  /** What we have lately written among the user's words. */
  let ourWords: string[] = [];

  async function byDom(lines: string): Promise<void> {
    // ProseMirror takes new blank paragraphs for a press of Enter and runs the site's handler, which sends.
    if (lines.includes('\n') && !lines.trim()) return byPaste(lines);
    await removeSelection(element);
    writeLines(element, lines);
  }

  function byPaste(lines: string): void {
    if (!lines) element.ownerDocument.execCommand('delete');
    for (const html of copiedHtml(lines)) paste(element, transferOf('text/html', html));
  }

  /** Gives a block an element of its own: at `<p>a|b</p>`, the result is `<p>a</p><pre>block</pre><p>b</p>`. */
  async function writeApart(lines: string, wrap: (block: string) => Element): Promise<void> {
    await removeSelection(element);
    const wrapped = wrap(blockIn(lines));
    const below = childAfterCaret(element);
    if (below) return below.before(wrapped);
    if (!lines.startsWith('\n')) {
      // The split makes a line end, so the one before the caret has to go.
      const { start } = caretOrEnd(text);
      text.select(start - 1, start);
      await removeSelection(element);
    }
    const head = selectedChild(element);
    const afterCaret = selectedRange(element)?.cloneRange();
    if (!head || !afterCaret) return;
    afterCaret.setEnd(head, head.childNodes.length);
    const tail = head.cloneNode();
    tail.appendChild(afterCaret.extractContents());
    head.after(wrapped, tail.textContent || head.localName === 'p' ? tail : create('p'));
  }

  const asLiteral: Route = (lines) => writeApart(lines, literalParagraph);
  const asCode: Route = (lines) => writeApart(lines, codeBlock);

  /** The paste gets a paragraph of its own, or a backtick that the user types next would pair up with the fence. */
  async function asLiteralPaste(lines: string): Promise<void> {
    const start = caretOrEnd(text).start + (lines.startsWith('\n') ? 1 : 0);
    const byParagraphs: Route = features?.keepsParagraphs ? byDom : byPaste;
    await byParagraphs(lines.startsWith('\n') ? '\nx\n' : 'x\n');
    await committed();
    text.select(start, start + 'x'.length);
    pasteInChunks(element, blockIn(lines));
  }

  /** Left to itself, the editor would make a link of `cart.py`. */
  async function asWords(words: string): Promise<void> {
    if (!words) return byDom(words);
    ourWords = [...ourWords, words].slice(-MAX_TO_UNFORMAT);
    const selected = caretOrEnd(text);
    features ??= await findFeatures();
    if (features.hasLiteral) return pasteInChunks(element, words);
    // Tiptap links an address when an edit ends in a space after it, so this one ends in a letter, which then goes.
    await byDom(`${words}x`);
    await committed();
    const end = selected.start + words.length;
    if (text.read()[end] !== 'x') return;
    text.select(end, end + 'x'.length);
    await removeSelection(element);
  }

  /** Adds samples below the draft, looks at what they have become, and takes them away before they are drawn. */
  async function findFeatures(): Promise<Features> {
    const caret = caretOrEnd(text);
    const draft = text.read();
    const ownChildren = element.children.length;
    const samples = (): Element[] => [...element.children].slice(ownChildren);
    element.focus({ preventScroll: true });
    element.append(codeBlock('a\nb'), literalParagraph('c'));
    await committed();
    const withSamples = text.read();
    const keepsParagraphs = samples().length > 0;
    const keepsCode = !!samples()[0]?.matches(CODE_BLOCK) && withSamples === `${draft}\na\nb\nc`;
    const keepsLiteral = samples().some(holdsLiteral);
    if (!keepsLiteral) {
      text.select(withSamples.length, withSamples.length);
      pasteInChunks(element, 'd');
      await committed();
    }
    const hasLiteral = holdsLiteral(element);
    text.select(caret.start, caret.end);
    for (const sample of samples()) sample.remove();
    await committed();
    // Where no paragraph could be added, the samples are at the end of the user's own.
    if (text.read().length > draft.length) {
      text.select(draft.length, text.read().length);
      await removeSelection(element);
    }
    text.select(caret.start, caret.end);
    return { keepsParagraphs, keepsCode, keepsLiteral, hasLiteral };
  }

  /** Turns links and inline code into plain text, which is literal where the editor has that. */
  async function unformat(all: Formatted[], { hasLiteral }: Features): Promise<void> {
    if (!all.length) return;
    let caret = caretOrEnd(text);
    element.focus({ preventScroll: true });
    for (const span of all.toReversed()) {
      const typed = asTyped(span);
      text.select(span.start, span.end);
      await removeSelection(element);
      // The editor gives the next text the formatting of what was removed, unless the selection has moved since.
      text.select(0, Infinity);
      text.select(span.start, span.start);
      // An address that is pasted whole becomes a link again, so its first letter goes ahead.
      const [first = '', ...rest] = typed;
      if (hasLiteral) [first, rest.join('')].forEach((piece) => pasteInChunks(element, piece));
      else writeLines(element, typed);
      await committed();
      const moved = (offset: number): number => offsetAfterEdit(offset, span, typed.length);
      caret = { start: moved(caret.start), end: moved(caret.end) };
    }
    text.select(caret.start, caret.end);
  }

  /** Whether text outside a code block would be sent as it reads, in a draft with this formatting. */
  function isTextSafe({ hasLiteral, keepsCode }: Features, formatting: Formatted[]): boolean {
    if (formatting.length) return false;
    // ChatGPT sends a mention as a Markdown link. Other sites may not, so that counts only where code is to be had.
    return !keepsCode || (hasLiteral && !text.read().includes(ATOM));
  }

  /** The formatting that has to go before the draft is sent, and can. */
  function unwanted({ hasLiteral }: Features): Formatted[] {
    const all = formattingIn(element);
    const removable = all.filter(isLinkOrInlineCode);
    if (removable.length > MAX_TO_UNFORMAT) return [];
    if (hasLiteral && removable.length === all.length) return all;
    // The user's Shift+Enter after `cart.py` makes a link of it after all.
    return removable.filter(
      (one) => isLink(one.element) && ourWords.some((words) => words.includes(asTyped(one))),
    );
  }

  async function prepare(moment: Moment): Promise<Route[]> {
    features ??= await findFeatures();
    const { hasLiteral, keepsLiteral, keepsCode } = features;
    // Inline code waits for the send, or the next backtick that the user types would pair up with its last.
    const waits = (one: Formatted): boolean => moment === 'writing' && isInlineCode(one);
    const toRemove = unwanted(features);
    const removeNow = toRemove.filter((one) => !waits(one));
    await unformat(removeNow, features);
    const left = formattingIn(element).filter((one) => !toRemove.some(waits) || !waits(one));
    const asText = hasLiteral ? [...(keepsLiteral ? [asLiteral] : []), asLiteralPaste] : [byDom, byPaste];
    return [...(isTextSafe(features, left) ? asText : []), ...(keepsCode ? [asCode] : [])];
  }

  function spares(span: Span): boolean {
    const formatting = formattingIn(element);
    if (features && isTextSafe(features, formatting)) return true;
    return formatting.some((formatted) => isCodeAround(formatted, span));
  }

  function writtenAs(): string | undefined {
    if (!features) return 'marked as literal text or as code, if the text box has either';
    if (features.hasLiteral) return 'marked as literal text';
    return features.keepsCode ? 'put in a code block' : undefined;
  }

  const markdown = { prepare, spares, writtenAs };
  return { ...text, engine: 'ProseMirror', routes: [byDom, byPaste], asWords, markdown };
}

/** A route is given a block with the line ends that put it on lines of its own. */
const blockIn = (lines: string): string => lines.replace(/^\n|\n$/g, '');

/** ChatGPT is reported with the attribute on a span, and on the paragraph itself. */
const holdsLiteral = (element: Element): boolean => element.matches(`[${LITERAL}],:has([${LITERAL}])`);

function create(tag: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function codeBlock(text: string): Element {
  const code = create('code', text);
  // Without a language, a highlighter tries every one that it knows.
  code.className = 'language-plaintext';
  return create('pre', code);
}

/** The text as ChatGPT itself would paste it. */
function literalParagraph(text: string): Element {
  const span = create('span');
  span.setAttribute(LITERAL, '');
  for (const piece of text.split(/(\n)/)) span.append(piece === '\n' ? create('br') : piece);
  return create('p', span);
}

/** No text can stand for a picture or a mention in a link. */
const isLinkOrInlineCode = ({ element, text }: Formatted): boolean =>
  !text.includes(ATOM) && (isLink(element) || element.localName === 'code');

const isInlineCode = ({ element }: Formatted): boolean => element.matches('code,:has(code)');

/** `https://a.dev/` and `a.dev` both give `a.dev`. */
const bareAddress = (address: string): string => address.replace(/^(\w+:\/\/|mailto:)|\/$/g, '');

/** A link or inline code as the user would write it: `https://a.dev`, `[docs](https://a.dev)` or `` `tax` ``. */
function asTyped(formatted: Formatted): string {
  const { element, text: words } = formatted;
  const typed = isInlineCode(formatted) ? `\`${words}\`` : words;
  const address = element.getAttribute('href') ?? element.getAttribute('text-link-href');
  return !address || bareAddress(address) === bareAddress(words) ? typed : `[${typed}](${address})`;
}

/**
 * The text as ProseMirror itself would copy it, in pieces that are short enough to paste. A plain paste loses blank
 * lines, and Tiptap reads it as Markdown.
 */
function copiedHtml(text: string, chunkLength = MAX_PASTE): string[] {
  return chunksOf(text, chunkLength).flatMap((chunk) => {
    // "1 1" leaves the first and last paragraphs open, so that they join the text on either side of the caret.
    const html = `<p data-pm-slice="1 1 []">${escapeHtml(chunk).replaceAll('\n', '</p><p>')}</p>`;
    return html.length <= MAX_PASTE ? html : copiedHtml(chunk, Math.ceil(chunk.length / 2) + 1);
  });
}
