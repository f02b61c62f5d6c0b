import { isElement, isText } from '../../composers/page-tree';
import { codeInside, codeText, isBareCode, isGutter, languageOf } from './code-text';
import { INLINE_CODE, namesOf } from './names';
import { hasOwnText, isContent, isSmallPrint, nodesIn } from './page-parts';
import { replyPassages, type Passage, type Shown } from './to-markdown';

export interface Reading {
  passages: Passage[];
  /** Some lines of code are not on the page. */
  hasGap: boolean;
}

const SEMIBOLD = 600;

function shownText(node: Text, parent: HTMLElement): string {
  // Markdown's renderers put a line break after each `br`.
  const text = node.previousSibling?.nodeName === 'BR' ? node.data.replace(/^\n/, '') : node.data;
  if (parent.closest('code') || /^(pre|break)/.test(getComputedStyle(parent).whiteSpace)) return text;
  return text.replace(/[ \t\n]+/g, (space) => (space.includes('\n') ? '\n' : ' '));
}

const isMonospace = (element: Element): boolean => getComputedStyle(element).fontFamily.includes('monospace');
const isBold = (element: Element): boolean => Number(getComputedStyle(element).fontWeight) >= SEMIBOLD;
const isItalic = (element: Element): boolean => getComputedStyle(element).fontStyle === 'italic';

/** Some pages draw inline code as a `span`. */
function isInlineCode(element: HTMLElement): boolean {
  return (
    INLINE_CODE.test(namesOf(element)) ||
    (isMonospace(element) && !isMonospace(element.parentElement ?? element))
  );
}

/** Some pages draw the bold and italic words of a sentence as a `span` too. */
function inlineTagOf(element: HTMLElement): string {
  if (isInlineCode(element)) return 'code';
  const sentence = element.parentElement;
  if (element.localName !== 'span' || !sentence || !hasOwnText(sentence)) return element.localName;
  if (isBold(element) && !isBold(sentence)) return 'strong';
  return isItalic(element) && !isItalic(sentence) ? 'em' : 'span';
}

function isBesideCode(element: HTMLElement): boolean {
  const next = element.nextElementSibling as HTMLElement | null;
  return next !== null && (next.matches('pre, :has(pre)') || isBareCode(next));
}

/** Reads elements of the page, leaving out all that is not content. */
export function readParts(parts: HTMLElement[], composer: HTMLElement): Reading {
  let hasGap = false;

  /** Inside a `pre`, `code` is the one element that is not a label. */
  function read(element: HTMLElement, code?: HTMLElement): Shown[] {
    const tag = element.localName;
    if (tag === 'br') return [{ tag, children: ['\n'] }];
    if (!isContent(element) || (isGutter(element) && isBesideCode(element))) return [];
    if (tag === 'pre') code ??= codeInside(element);
    const isCode = code ? element === code : isBareCode(element);
    if (isCode) {
      const lines = codeText(element);
      hasGap ||= lines.hasGap;
      return [
        {
          tag: 'pre',
          children: [],
          isBlock: true,
          code: { text: lines.text, language: languageOf(element) },
        },
      ];
    }
    const children = nodesIn(element).flatMap<Shown | string>((node) => {
      if (isElement(node)) return read(node, code);
      return isText(node) ? shownText(node, element) : [];
    });
    const { display } = getComputedStyle(element);
    // A custom element is inline unless it is styled, whatever it holds.
    const holdsBlock = children.some((child) => typeof child !== 'string' && child.isBlock);
    const isBlock = display.startsWith('inline-')
      ? element.querySelector('p, pre') !== null
      : holdsBlock || !/^(inline|contents)/.test(display);
    const shownTag = isBlock ? tag : inlineTagOf(element);
    if (!isBlock && shownTag === 'code') return [{ tag: 'code', children }];
    const { start } = element as HTMLOListElement;
    return [{ tag: shownTag, children, isBlock, start, isSmallPrint: isSmallPrint(element, composer) }];
  }

  const passages = replyPassages(parts.flatMap((part) => read(part)));
  return { passages, hasGap };
}
