import { BridgeError } from '../../src-shared/errors';
import type { BlockIds } from '../../src-shared/params';
import type { LeftOut } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import { compare, type Difference } from '../changes/compare';
import { GONE, keyOf, noteGiven, uriOf, type FileAt, type GivenFile } from '../changes/given';
import { patchOf, type Patch } from '../changes/patch';
import type { PresentFile } from '../changes/present';
import { seenIn } from '../changes/seen';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import { patchHead } from '../text/line-diff';
import { rangeOfLines } from '../workspace/lines';
import { nameOf } from '../workspace/path-strings';
import { relativePath, shownPath } from '../workspace/paths';
import type { Content, RawSection } from './content';

const OPENING =
  'This is all that has changed in the files and lines that you were given, since you last got them.';

export async function gather({ blockIds }: BlockIds, job: Job, masker: Masker): Promise<Content> {
  const seen = seenIn(blockIds);
  const { differences, leftOut, lost } = await compare(seen, job);
  if (seen.unknownIds.length > 0) {
    const path = count(seen.unknownIds.length, 'earlier block');
    leftOut.unshift({
      path,
      kind: 'forgotten',
      reason: 'not known to this window, which may have been reloaded',
    });
  }
  if (differences.length === 0) throw new BridgeError('NOTHING_TO_GIVE', whyEmpty(blockIds, leftOut));

  const writer = new SectionWriter(masker, job);
  const sections: RawSection[] = [];
  for (const difference of differences) {
    await job.pause('Comparing files');
    sections.push(await writer.sectionOf(difference));
  }
  if (leftOut.length > 0) {
    const text = leftOut.map(({ path, reason }) => `${path}: ${reason}`).join('\n');
    sections.push({ header: ['Changes to these may be missing:'], language: 'text', text });
  }
  sections[0]?.header.unshift(OPENING);
  const files = [...writer.given, ...lost.map(asGone)];
  return { sections, leftOut, given: { files, isChanges: true } };
}

function whyEmpty(blockIds: string[], [first]: LeftOut[]): string {
  if (blockIds.length === 0) return 'No file has been sent in this conversation yet.';
  if (!first) return 'Nothing has changed since it was sent.';
  const advice = first.kind === 'forgotten' ? ' Pick the files that you need again.' : '';
  return `Nothing has changed that can be given. ${first.path}: ${first.reason.replace(/\.$/, '')}.${advice}`;
}

const asGone = ({ root, path, lines, pickedLines }: GivenFile): GivenFile => ({
  root,
  path,
  lines,
  pickedLines,
  digest: GONE,
});

const headerOf = (file: FileAt, state: string): string => `File: ${shownPath(uriOf(file))} (${state})`;

/** A file outside the workspace has no path from a folder. */
const pathInPatch = (file: FileAt): string => file.path || nameOf(uriOf(file).path);

class SectionWriter {
  /** What the sections tell without holding it whole. */
  readonly given: GivenFile[] = [];

  constructor(
    private readonly masker: Masker,
    private readonly job: Job,
  ) {}

  async sectionOf({ was, now }: Difference): Promise<RawSection> {
    if (!was) return wholeFile(now, [headerOf(now, 'new')]);
    const isMoved = !now || keyOf(was) !== keyOf(now);
    if (isMoved) this.given.push({ root: was.root, path: was.path, digest: GONE });
    if (!now) return inWords(was, [headerOf(was, 'deleted')], 'No file has this name now.');

    const header = isMoved
      ? [headerOf(now, 'renamed'), `It was ${shownPath(uriOf(was))}`]
      : [headerOf(now, 'changed')];
    const isSameText = !was.lines && was.digest === now.digest;
    const patch = isSameText ? undefined : await patchOf(was, now, this.job);
    if (isSameText || patch?.text === '') {
      this.note(now, was);
      if (!isMoved) return inWords(now, header, 'Only a masked value has changed.');
      return {
        ...inWords(now, header, patchHead(pathInPatch(was), pathInPatch(now), false)),
        language: 'diff',
      };
    }
    const text = patch && patchHead(pathInPatch(was), pathInPatch(now), true) + patch.text;
    if (!patch && was.lines)
      return inWords(now, header, 'The lines that you were given can no longer be followed.');
    if (!patch || !text || (!was.lines && now.text.length < text.length)) {
      return wholeFile(now, [...header, 'This is all of it now:']);
    }
    this.note(now, was, patch);
    this.countMasks(now, patch);
    const { path, doubtfulEncoding, cut } = now.raw;
    return { header, language: 'diff', text, path, doubtfulEncoding, cut, isMasked: true };
  }

  private note(now: PresentFile, { lines, pickedLines }: GivenFile, patch?: Patch): void {
    const { root, path, raw } = now;
    if (lines && patch) lines = [patch.bounds.newFrom + 1, patch.bounds.newTo];
    const text = lines ? now.text.slice(...offsetsOf(now.text, lines)) : now.text;
    const given = { text, hidden: now.hidden, isMasked: this.masker.isOn };
    this.given.push(noteGiven({ root, path, lines, pickedLines }, raw, given));
  }

  /** The report counts the masks that the patch shows, and not all that the file has. */
  private countMasks({ raw }: PresentFile, { text }: Patch): void {
    if (!this.masker.isOn) return;
    const masks = text.split(MASK).length - 1;
    const ownMasks = raw.text.split(MASK).length - 1;
    this.masker.countEarlier(masks - ownMasks, raw.path);
  }
}

function offsetsOf(text: string, [startLine, endLine]: [number, number]): [number, number] {
  const found = endLine >= startLine ? rangeOfLines(text, { startLine, endLine }) : undefined;
  return found && 'range' in found ? found.range : [0, 0];
}

const inWords = (file: FileAt, header: string[], text: string): RawSection => ({
  header,
  language: 'text',
  text,
  path: relativePath(uriOf(file)),
  isMasked: true,
});

const wholeFile = ({ root, path, raw }: PresentFile, header: string[]): RawSection => ({
  ...raw,
  header,
  gives: { root, path },
});
