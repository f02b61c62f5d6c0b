// `@since`: all that is new to the conversation. That is what became of its last edits, the changes to its files, the
// commands that it has not seen, and its files' new errors. `@changes` gives only the files.
import { escapeControls } from '../../src-shared/block/format';
import type { BridgeError } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import type { SentIds, SourceOf } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { compare, type Difference } from '../changes/compare';
import { CurrentFiles, uriOf, type CurrentFile } from '../changes/current-files';
import { nameOfRun, newsFor } from '../changes/news';
import type { SentPatch } from '../changes/patch';
import { GONE, hasOnlyParts, keyOf, noteFile, type FileAt, type SentFile } from '../changes/sent-blocks';
import { sentIn, type SentSoFar } from '../changes/sent-so-far';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import { patchHead } from '../text/line-diff';
import { rangeOfLines } from '../text/lines';
import { nameOf } from '../workspace/path-strings';
import { relativePath, shownPath } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { sectionsOfProblems } from './problems';
import { sectionsOfRuns } from './terminal';

const ALL =
  'This is all that has changed in the files and lines that you were given, since you last got them.';
const NONE = 'Nothing has changed in the files and lines that you were given, since you last got them.';
const NOT_ALL =
  'Some of what you were given may have changed in ways that are not told here. It is listed below.';
const AS_EDITED = 'A file that is exactly as those edits left it is not repeated here.';
const MAX_MISSING_LISTED = 50;

export async function gather(ids: SourceOf<'changes' | 'since'>, job: Job, masker: Masker): Promise<Content> {
  const sent = sentIn(ids);
  const compared = await compare(sent, job);
  const news = ids.kind === 'since' ? await newsFor(sent, compared.differences, job) : undefined;
  const { differences } = news ?? compared;
  const { explained = [], fate, runs = [], errors, newErrors = [] } = news ?? {};
  const leftOut = [...uncomparedIn(ids, sent), ...compared.leftOut];
  if (!fate && differences.length + runs.length + newErrors.length === 0) throw nothingNew(ids, leftOut);

  const writer = new SectionWriter(masker, new CurrentFiles(job), leftOut);
  const ofFiles: RawSection[] = [];
  for (const difference of differences) {
    await job.pause('Comparing files');
    ofFiles.push(await writer.sectionOf(difference));
  }
  const sections = [
    ...sentence(fate && escapeControls(explained.length > 0 ? `${fate.line} ${AS_EDITED}` : fate.line)),
    ...sentence(claimOn(differences, explained, leftOut)),
    ...ofFiles,
    ...sectionsOfMissing(leftOut),
    ...(await sectionsOfRuns(runs, job, masker, 'failure in full')),
    ...sentence(newErrors.length > 0 ? 'New errors in the files that you have:' : undefined),
    ...(await sectionsOfProblems(newErrors, job)),
  ];
  const files = [...writer.sent, ...explained.map(asEdited)];
  const told = news && {
    runs: runs.map(nameOfRun),
    errors: errors?.map(({ digest }) => digest),
    fate: fate?.digest,
  };
  return { sections, leftOut, sent: { ...told, files, isChanges: true } };
}

const sentence = (text: string | undefined): RawSection[] => (text ? [{ header: [], text }] : []);

/** The block claims to be complete only when nothing is left out. */
function claimOn(differences: Difference[], explained: Difference[], leftOut: LeftOut[]): string | undefined {
  if (leftOut.length > 0) return NOT_ALL;
  if (differences.length > 0) return ALL;
  // Beside a file that the edits explain, it is not true that nothing has changed.
  return explained.length > 0 ? undefined : NONE;
}

function uncomparedIn({ missing = [] }: SentIds, { unknownIds }: SentSoFar): LeftOut[] {
  const reason = 'not known to this window, which may have been reloaded';
  const unknown = unknownIds.length > 0 ? [{ path: count(unknownIds.length, 'earlier block'), reason }] : [];
  return [...unknown, ...missing].map((entry) => ({ ...entry, kind: 'forgotten' }));
}

function sectionsOfMissing(leftOut: LeftOut[]): RawSection[] {
  if (leftOut.length === 0) return [];
  const lines = leftOut.slice(0, MAX_MISSING_LISTED).map(({ path, reason }) => `${path}: ${reason}`);
  if (leftOut.length > lines.length) lines.push(`and ${leftOut.length - lines.length} more`);
  return [{ header: ['Changes to these may be missing:'], language: 'text', text: lines.join('\n') }];
}

function nothingNew({ blockIds }: SentIds, [first]: LeftOut[]): BridgeError {
  if (blockIds.length === 0) return nothingToGive('No file has been sent in this conversation yet.');
  if (!first) return nothingToGive('Nothing has changed since it was sent.');
  const advice = first.kind === 'forgotten' ? ' Pick the files that you need again.' : '';
  const cause = `${first.path}: ${first.reason.replace(/\.$/, '')}`;
  return nothingToGive(`Nothing has changed that can be given. ${cause}.${advice}`);
}

/** From now on, the model counts as having the file by its own edits. */
function asEdited({ kind, was, now }: Difference): SentFile {
  const { root, path } = kind === 'deleted' ? was : now;
  return { root, path, digest: now?.digest ?? GONE, basis: was?.basis === 'parts' ? 'parts' : 'edits' };
}

/** A message may have been edited or deleted unseen. With this, the model can tell that it lacks the text. */
const startOf = ({ blockId, proposed }: SentFile): string =>
  `The patch starts from ${proposed === undefined ? `block ${blockId}` : 'the text before your edits'}.`;

const headerOf = (file: FileAt, state: string): string => `File: ${shownPath(uriOf(file))} (${state})`;

/** A file outside the workspace has no path from a folder. */
const pathInPatch = (file: FileAt): string => file.path || nameOf(uriOf(file).path);

class SectionWriter {
  /** The files that were told by a patch or in words. One that is given whole is noted by `blockOf`. */
  readonly sent: SentFile[] = [];

  constructor(
    private readonly masker: Masker,
    private readonly files: CurrentFiles,
    private readonly leftOut: LeftOut[],
  ) {}

  async sectionOf({ was, now, isOfUnsureText }: Difference): Promise<RawSection> {
    if (!was) return wholeFile(now, [headerOf(now, 'new')]);
    const isMoved = !now || keyOf(was) !== keyOf(now);
    if (isMoved) this.sent.push({ root: was.root, path: was.path, digest: GONE });
    if (!now) return inWords(was, [headerOf(was, 'deleted')], 'No file has this name now.');

    const header = isMoved
      ? [headerOf(now, 'renamed'), `It was ${shownPath(uriOf(was))}`]
      : [headerOf(now, 'changed')];
    const isSameText = !was.lines && was.digest === now.digest;
    const patch: SentPatch | undefined = isSameText ? { hunks: '' } : await this.files.patchSince(was, now);
    if (!patch && hasOnlyParts(was)) {
      if (!was.lines) this.note(now, was);
      const source = { kind: 'file', uri: uriOf(now).toString() } as const;
      const reason = 'only parts of it were sent, and its earlier text is no longer held';
      this.leftOut.push({ path: relativePath(uriOf(now)), kind: 'forgotten', reason, source });
      return inWords(now, header, 'No patch can be made. Ask for the parts that you need.');
    }
    const whole = wholeFile(now, [...header, 'This is all of it now:']);
    if (!patch || (isOfUnsureText && !hasOnlyParts(was))) return whole;

    const text = patchHead(pathInPatch(was), pathInPatch(now), patch.hunks !== '') + patch.hunks;
    if (patch.hunks === '') {
      this.note(now, was, was.lines);
      if (isMoved) return { ...inWords(now, header, text), language: 'diff' };
      return inWords(now, header, 'Only a masked value has changed.');
    }
    if (!hasOnlyParts(was) && now.text.length < text.length) return whole;
    const noted = this.note(now, was, patch.lines);
    this.countMasks(now, patch);
    const { path, doubtfulEncoding, cut, language } = now.raw;
    const section = { path, doubtfulEncoding, cut, isMasked: true };
    if (isOfUnsureText && patch.lines) {
      noted.basis = undefined;
      const lines = [...header, `lines: ${patch.lines.join('-')}`];
      return { ...section, header: lines, language, text: linesOf(now.text, patch.lines) };
    }
    return { ...section, header: [...header, startOf(was)], language: 'diff', text };
  }

  /** `lines` are where a snippet is now. */
  private note(
    now: CurrentFile,
    { pickedLines, firstLine, basis }: SentFile,
    lines?: [number, number],
  ): SentFile {
    const { root, path, untitled, raw, hidden } = now;
    const text = lines ? linesOf(now.text, lines) : now.text;
    const part = { root, path, untitled, lines, pickedLines, firstLine };
    const file = noteFile(part, raw, { text, hidden, isMasked: this.masker.isOn });
    file.basis = basis === 'parts' ? basis : 'patch';
    this.sent.push(file);
    return file;
  }

  /** The report counts the masks that the patch shows, and not all that the file has. */
  private countMasks({ raw }: CurrentFile, { hunks }: SentPatch): void {
    if (!this.masker.isOn) return;
    const masks = hunks.split(MASK).length - 1;
    const ownMasks = raw.text.split(MASK).length - 1;
    this.masker.countEarlier(masks - ownMasks, raw.path);
  }
}

function linesOf(text: string, [startLine, endLine]: [number, number]): string {
  const found = endLine >= startLine ? rangeOfLines(text, { startLine, endLine }) : undefined;
  return found && 'range' in found ? text.slice(...found.range) : '';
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
