// `@changes`: a section for each file that differs from what the conversation was sent.
import type { LeftOut } from '../../src-shared/protocol';
import type { BlockIds } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { compare, type Difference } from '../changes/compare';
import { CurrentFiles, uriOf, type CurrentFile } from '../changes/current-files';
import type { SentPatch } from '../changes/patch';
import { GONE, keyOf, noteFile, sentIn, type FileAt, type SentFile } from '../changes/sent-blocks';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import { patchHead } from '../text/line-diff';
import { rangeOfLines } from '../text/lines';
import { nameOf } from '../workspace/path-strings';
import { relativePath, shownPath } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';

const OPENING =
  'This is all that has changed in the files and lines that you were given, since you last got them.';

export async function gather({ blockIds }: BlockIds, job: Job, masker: Masker): Promise<Content> {
  const sent = sentIn(blockIds);
  const { differences, leftOut, lost } = await compare(sent, job);
  if (sent.unknownIds.length > 0) {
    const reason = 'not known to this window, which may have been reloaded';
    leftOut.unshift({ path: count(sent.unknownIds.length, 'earlier block'), kind: 'forgotten', reason });
  }
  if (differences.length === 0) throw nothingToGive(whyEmpty(blockIds, leftOut));

  const writer = new SectionWriter(masker, new CurrentFiles(job));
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
  const files = [...writer.sent, ...lost.map(asGone)];
  return { sections, leftOut, sent: { files, isChanges: true } };
}

function whyEmpty(blockIds: string[], [first]: LeftOut[]): string {
  if (blockIds.length === 0) return 'No file has been sent in this conversation yet.';
  if (!first) return 'Nothing has changed since it was sent.';
  const advice = first.kind === 'forgotten' ? ' Pick the files that you need again.' : '';
  return `Nothing has changed that can be given. ${first.path}: ${first.reason.replace(/\.$/, '')}.${advice}`;
}

const asGone = ({ root, path, lines, pickedLines }: SentFile): SentFile => ({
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
  /** The files that were told by a patch or in words. One that is given whole is noted by `blockOf`. */
  readonly sent: SentFile[] = [];

  constructor(
    private readonly masker: Masker,
    private readonly files: CurrentFiles,
  ) {}

  async sectionOf({ was, now }: Difference): Promise<RawSection> {
    if (!was) return wholeFile(now, [headerOf(now, 'new')]);
    const isMoved = !now || keyOf(was) !== keyOf(now);
    if (isMoved) this.sent.push({ root: was.root, path: was.path, digest: GONE });
    if (!now) return inWords(was, [headerOf(was, 'deleted')], 'No file has this name now.');

    const header = isMoved
      ? [headerOf(now, 'renamed'), `It was ${shownPath(uriOf(was))}`]
      : [headerOf(now, 'changed')];
    const isSameText = !was.lines && was.digest === now.digest;
    const patch: SentPatch | undefined = isSameText ? { hunks: '' } : await this.files.patchSince(was, now);
    if (!patch && was.lines)
      return inWords(now, header, 'The lines that you were given can no longer be followed.');
    const whole = wholeFile(now, [...header, 'This is all of it now:']);
    if (!patch) return whole;

    const text = patchHead(pathInPatch(was), pathInPatch(now), patch.hunks !== '') + patch.hunks;
    if (patch.hunks === '') {
      this.note(now, was, was.lines);
      if (isMoved) return { ...inWords(now, header, text), language: 'diff' };
      return inWords(now, header, 'Only a masked value has changed.');
    }
    if (!was.lines && now.text.length < text.length) return whole;
    this.note(now, was, patch.lines);
    this.countMasks(now, patch);
    const { path, doubtfulEncoding, cut } = now.raw;
    return { header, language: 'diff', text, path, doubtfulEncoding, cut, isMasked: true };
  }

  /** `lines` are where a snippet is now. */
  private note(now: CurrentFile, { pickedLines }: SentFile, lines?: [number, number]): void {
    const { root, path, untitled, raw, hidden } = now;
    const text = lines ? now.text.slice(...offsetsOf(now.text, lines)) : now.text;
    const part = { root, path, untitled, lines, pickedLines };
    this.sent.push(noteFile(part, raw, { text, hidden, isMasked: this.masker.isOn }));
  }

  /** The report counts the masks that the patch shows, and not all that the file has. */
  private countMasks({ raw }: CurrentFile, { hunks }: SentPatch): void {
    if (!this.masker.isOn) return;
    const masks = hunks.split(MASK).length - 1;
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

const wholeFile = ({ root, path, untitled, raw }: CurrentFile, header: string[]): RawSection => ({
  ...raw,
  header,
  gives: { root, path, untitled },
});
