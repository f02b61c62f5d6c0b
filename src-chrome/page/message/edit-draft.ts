// Edits the draft, which is the user's unsent text, while they may still be typing in it. Edits are made one at a time,
// no key can come between the steps of one, and each leaves the caret where it was in the user's words.
import { BridgeError } from '../../../src-shared/errors';
import { firstLineOf } from '../../../src-shared/text';
import { caretAt, caretOrEnd, type Composer } from '../../composers/composer';
import { ATOM } from '../../composers/dom-text';
import { focusedElement, isOnPage } from '../../composers/page-tree';
import { replaceRange, type Failure } from '../../composers/replace-range';
import { betweenWords } from '../tab/input-method';
import { questionOnScreen } from '../ui/question-panel';
import {
  endWithOneSpace,
  locate,
  onOwnLines,
  rangeOfBlock,
  requireRangeOfBlock,
  startOfWords,
  textIn,
  type DraftRange,
  type WordEdit,
} from './draft-ranges';
import { LateWatch, type Insertion } from './late-changes';
import { undoAsOne } from './undo';

/** 'gone' means that the composer, or the text to be replaced, is no longer there. */
export type EditFailure = Failure | 'gone';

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

/** Runs `job` after the edits before it, and after any repair that is due. */
function inTurn<T>(composer: Composer, job: () => Promise<T>): Promise<T> {
  async function run(): Promise<T> {
    await betweenWords();
    const focused = focusedElement();
    try {
      return await watchOf(composer).pausedFor(job);
    } finally {
      // Another field that the user is typing in must get the focus back, or their next Enter would send the message.
      const isOtherField = focused !== composer.element && focused?.matches(':read-write');
      if (isOtherField && !questionOnScreen()?.awaitsAnswer) focused?.focus({ preventScroll: true });
    }
  }
  const result = lastEdit.then(run);
  lastEdit = result.catch(() => undefined);
  return result;
}

/** Gives the edit that would take it back. */
async function editWords(composer: Composer, edit: WordEdit): Promise<WordEdit | EditFailure> {
  const draft = composer.read();
  const start = isOnPage(composer.element) ? locate(edit, draft) : undefined;
  if (start === undefined) return 'gone';
  const { text } = edit;
  const end = edit.end > edit.start ? endWithOneSpace(draft, start + edit.end - edit.start, text) : start;
  const routes = composer.asWords ? [composer.asWords, ...composer.routes] : composer.routes;
  const caret = caretOrEnd(composer);
  const outcome = await replaceRange(composer, { start, end, text, routes, caret, isWords: true });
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
): Promise<Written | EditFailure> {
  if (!isOnPage(composer.element)) return 'gone';
  const routes = text && composer.markdown ? await composer.markdown.prepare('writing') : composer.routes;
  const draft = composer.read();
  const start = range ? locate(range, draft) : startOfWords(draft);
  if (start === undefined) return 'gone';
  const end = range ? start + range.end - range.start : start;
  const lines = onOwnLines(text, draft, start);
  let caret = caretOrEnd(composer);
  // The user will go on with their words, and not inside an earlier block.
  if (!range && caret.end < start) caret = caretAt(draft.length);
  const outcome = await replaceRange(composer, { start, end, text: lines, routes, caret });
  if (outcome !== 'done') return outcome;
  return { text, replaced: draft.slice(start, end), brokeLine: lines.startsWith('\n') };
}

/**
 * Leaves the names and writes the blocks, or else does neither. The blocks of `needlessIds` are then removed.
 * `onTakenOut` is called if the site spoils the new ones later, once the draft is without them again.
 */
export async function writeBlocks(
  composer: Composer,
  { names, replaces }: Addition,
  { text, needlessIds }: { text: string; needlessIds: string[] },
  onTakenOut: (why: Failure) => void,
): Promise<'done' | EditFailure> {
  let objection: Failure | undefined;
  let report = (why: Failure): void => void (objection = why);

  const failure = await inTurn(composer, async () => {
    // This may edit the draft, which must not happen between the steps that Undo takes as one.
    if (names.length && isOnPage(composer.element)) await composer.markdown?.prepare('writing');
    const outcomes = await editEach(composer, names);
    const waysBack = outcomes.filter((outcome): outcome is WordEdit => !isFailure(outcome));
    const restoreQueries = (): Promise<unknown> => editEach(composer, waysBack.toReversed());
    // A name that the site merely refuses is no reason to hold back the block.
    const lost = outcomes.find((outcome) => outcome === 'gone' || outcome === 'damaged');
    const written = lost ?? (await editBlocks(composer, replaces, text));
    if (isFailure(written)) return restoreQueries().then(() => written);

    const halves = waysBack.map(({ draft }) => draft);
    for (const id of needlessIds) {
      const range = rangeOfBlock(composer.read(), id);
      if (!range) continue;
      halves.push(range.draft);
      const removal = await editBlocks(composer, range, '');
      if (!isFailure(removal)) written.replaced += removal.replaced;
    }
    undoAsOne(firstLineOf(text), halves);
    watchOf(composer).add({ ...written, onTakenOut: (why) => restoreQueries().then(() => report(why)) });
    return undefined;
  });
  if (failure) return failure;
  await watchOf(composer).objection();
  // That is the repair, if the site has objected.
  await lastEdit;
  report = onTakenOut;
  return objection ?? 'done';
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
    await markdown.prepare('sending');
    for (const id of ids) {
      const range = rangeOfBlock(composer.read(), id);
      if (!range) continue;
      const text = textIn(range);
      const span = { start: range.start, end: range.start + text.length };
      // No text can stand for a mention that the user has put into the block.
      if (markdown.spares(span) || text.includes(ATOM)) continue;
      if (isFailure(await editBlocks(composer, range, text))) return id;
    }
    return undefined;
  });
}

export async function eraseBlock(composer: Composer, id: string): Promise<void> {
  const written = await inTurn(composer, () =>
    editBlocks(composer, requireRangeOfBlock(composer.read(), id), ''),
  );
  if (!isFailure(written)) return;
  throw new BridgeError('NOT_DELIVERED', 'The site did not let the block be removed. Delete it by hand.');
}
