// Edits the draft, which is the user's unsent text, while they may still be typing in it. Edits are made one at a time,
// and each leaves the caret where it was in the user's words.
import { BridgeError } from '../../../src-shared/errors';
import { firstLineOf } from '../../../src-shared/text';
import type { Composer, Span } from '../../composers/composer';
import { ATOM } from '../../composers/dom-text';
import { isOnPage } from '../../composers/page-tree';
import { replaceRange, restoreDraft, routesForBlocks, type Failure } from '../../composers/replace-range';
import { betweenWords } from '../tab/input-method';
import {
  endWithOneSpace,
  locate,
  onOwnLines,
  rangeOfBlock,
  startOfWords,
  type DraftRange,
  type WordEdit,
} from './draft-ranges';
import { LateWatch, type Insertion, type Repair } from './late-changes';
import { undoAsOne } from './undo';

/** 'gone' means that the composer, or the text to be replaced, is no longer there. */
export type EditFailure = Failure | 'gone';
export type EditOutcome = 'done' | EditFailure;

const isFailure = (outcome: object | EditFailure): outcome is EditFailure => typeof outcome === 'string';

/** What a pick, or a send from VS Code, does to the draft. */
export interface Addition {
  /** Each query, and the name that it leaves. */
  names: WordEdit[];
  /** The older block whose place the new ones take. Without it they go below the other blocks. */
  replaces?: DraftRange;
}

let lastEdit: Promise<unknown> = Promise.resolve();

const watches = new WeakMap<Composer, LateWatch>();

function watchOf(composer: Composer): LateWatch {
  const watch = watches.get(composer) ?? new LateWatch(composer, () => void inTurn(composer, async () => {}));
  watches.set(composer, watch);
  return watch;
}

async function repair(composer: Composer, { draft, caret, spoilt }: Repair): Promise<void> {
  const why = (await restoreDraft(composer, draft, { start: caret, end: caret })) ? 'refused' : 'damaged';
  for (const { onTakenOut } of spoilt) await onTakenOut(why);
}

/** Runs `job` after the edits before it, and after any repair that is due. */
function inTurn<T>(composer: Composer, job: () => Promise<T>): Promise<T> {
  async function run(): Promise<T> {
    await betweenWords();
    const watch = watchOf(composer);
    const due = watch.pause();
    try {
      if (due) await repair(composer, due);
      return await job();
    } finally {
      watch.resume();
    }
  }
  const result = lastEdit.then(run, run);
  lastEdit = result;
  return result;
}

const atEndOf = ({ length }: string): Span => ({ start: length, end: length });

/** Gives the edit that would take it back. It waits for no task, so no key can come between it and a block. */
async function editWords(composer: Composer, edit: WordEdit): Promise<WordEdit | EditFailure> {
  const draft = composer.read();
  const start = isOnPage(composer.element) ? locate(edit, draft) : undefined;
  if (start === undefined) return 'gone';
  const { text } = edit;
  const end = edit.end > edit.start ? endWithOneSpace(draft, start + edit.end - edit.start, text) : start;
  const routes = composer.asWords ? [composer.asWords, ...composer.routes] : composer.routes;
  const caret = composer.caret() ?? atEndOf(draft);
  const outcome = await replaceRange(composer, {
    start,
    end,
    text,
    routes,
    caret,
    isHurried: true,
    isWords: true,
  });
  if (outcome !== 'done') return outcome;
  return { draft: composer.read(), start, end: start + text.length, text: draft.slice(start, end) };
}

async function editEach(composer: Composer, edits: WordEdit[]): Promise<(WordEdit | EditFailure)[]> {
  const outcomes: (WordEdit | EditFailure)[] = [];
  for (const edit of edits) outcomes.push(await editWords(composer, edit));
  return outcomes;
}

type Written = Omit<Insertion, 'onTakenOut'>;

/** Puts blocks in the place of `range`, or else below those at the top. The text '' removes the range. */
async function editBlocks(
  composer: Composer,
  range: DraftRange | undefined,
  text: string,
  { isHurried = false } = {},
): Promise<Written | EditFailure> {
  if (!isOnPage(composer.element)) return 'gone';
  const routes = text ? await routesForBlocks(composer) : composer.routes;
  const draft = composer.read();
  const start = range ? locate(range, draft) : startOfWords(draft);
  if (start === undefined) return 'gone';
  const end = range ? start + range.end - range.start : start;
  const lines = onOwnLines(text, draft, start);
  let caret = composer.caret() ?? atEndOf(draft);
  // The user will go on with their words, and not inside an earlier block.
  if (!range && caret.end < start) caret = atEndOf(draft);
  const outcome = await replaceRange(composer, { start, end, text: lines, routes, caret, isHurried });
  if (outcome !== 'done') return outcome;
  return { text, replaced: draft.slice(start, end), brokeLine: lines.startsWith('\n') };
}

/**
 * Leaves the names and writes the blocks, or else does neither. The blocks of `needlessIds` are then removed.
 * `onTakenOut` is called if the site spoils the new ones later, once the draft is without them again.
 */
export function writeBlocks(
  composer: Composer,
  { names, replaces }: Addition,
  { text, needlessIds }: { text: string; needlessIds: string[] },
  onTakenOut: (why: Failure) => void,
): Promise<EditOutcome> {
  return inTurn(composer, async () => {
    // This may edit the draft, which must not happen between the steps that Undo takes as one.
    if (names.length && isOnPage(composer.element)) await routesForBlocks(composer);
    const outcomes = await editEach(composer, names);
    const waysBack = outcomes.filter((outcome): outcome is WordEdit => !isFailure(outcome));
    const restoreQueries = (): Promise<unknown> => editEach(composer, waysBack.toReversed());
    // A name that the site merely refuses is no reason to hold back the block.
    const failure = outcomes.find((outcome) => outcome === 'gone' || outcome === 'damaged');
    const written = failure ?? (await editBlocks(composer, replaces, text));
    if (isFailure(written)) {
      await restoreQueries();
      return written;
    }
    watchOf(composer).add({ ...written, onTakenOut: (why) => restoreQueries().then(() => onTakenOut(why)) });

    const halves = waysBack.map(({ draft }) => draft);
    for (const id of needlessIds) {
      const range = rangeOfBlock(composer.read(), id);
      if (!range) continue;
      halves.push(range.draft);
      await editBlocks(composer, range, '', { isHurried: true });
    }
    undoAsOne(firstLineOf(text), halves);
    return 'done';
  });
}

/** For blocks that go elsewhere, as into an attachment: leaves the names, and removes the block that they replace. */
export function writeWithoutBlocks(composer: Composer, { names, replaces }: Addition): Promise<void> {
  return inTurn(composer, async () => {
    await editEach(composer, names);
    if (replaces) await editBlocks(composer, replaces, '');
  });
}

/** False when the site does not take the words. */
export function writeWords(composer: Composer, edit: WordEdit): Promise<boolean> {
  return inTurn(composer, async () => !isFailure(await editWords(composer, edit)));
}

/** Takes a query out of the draft. */
export const erase = (composer: Composer, query: DraftRange): Promise<boolean> =>
  writeWords(composer, { ...query, text: '' });

/**
 * Say the user adds a list below a block, and the site would now escape the block. This writes it again, as code.
 * Gives the id of a block for which no route helps. It waits for no task, so it ends before the site sees a send.
 */
export function rewriteIfAtRisk(composer: Composer, ids: string[]): Promise<string | undefined> {
  return inTurn(composer, async () => {
    const { markdown } = composer;
    if (!markdown || !ids.length) return undefined;
    await routesForBlocks(composer, 'sending');
    for (const id of ids) {
      const range = rangeOfBlock(composer.read(), id);
      if (!range) continue;
      const text = range.draft.slice(range.start, range.end).trimEnd();
      const span = { start: range.start, end: range.start + text.length };
      // No text can stand for a mention that the user has put into the block.
      if (markdown.spares(span) || text.includes(ATOM)) continue;
      if (isFailure(await editBlocks(composer, range, text, { isHurried: true }))) return id;
    }
    return undefined;
  });
}

/** Without what the user has erased while we waited for their answer. */
export function whatIsLeft(composer: Composer, { names, replaces }: Addition): Addition {
  const draft = composer.read();
  const isThere = (range: DraftRange): boolean => locate(range, draft) !== undefined;
  return { names: names.filter(isThere), replaces: replaces && isThere(replaces) ? replaces : undefined };
}

/** Throws when the block's end cannot be found, since a guess could delete the user's own words. */
export function requireRangeOfBlock(composer: Composer, id: string): DraftRange {
  const range = rangeOfBlock(composer.read(), id);
  if (range) return range;
  throw new BridgeError(
    'NOT_DELIVERED',
    'The end of that block cannot be found, so nothing was removed. Delete it by hand, or undo your edit to its fence or closing tag.',
  );
}

export async function eraseBlock(composer: Composer, id: string): Promise<void> {
  const written = await inTurn(composer, () => editBlocks(composer, requireRangeOfBlock(composer, id), ''));
  if (!isFailure(written)) return;
  throw new BridgeError('NOT_DELIVERED', 'The site did not let the block be removed. Delete it by hand.');
}
