// The note for the model: what of its reply is not applied, with the lines that it needs to send that again.
// It is worded when it is asked for, from the files and the review as they are then.
import { isRefusal } from '../../src-shared/errors';
import type { WithId } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { isOffered, type LooseCode, type PlannedFile, type ProjectFile } from '../apply/plan/project';
import { waitingOf } from '../apply/review/current-review';
import { readState, textOf } from '../apply/target/file-state';
import { Locator } from '../apply/target/locate';
import type { Origin } from '../apply/target/origin';
import { uriOf } from '../apply/target/plan-reply';
import { recentPlan, type PlanOfReply } from '../apply/target/recent-plans';
import { editsHeld, holdsLooseCode, linesToShowNow, type Share } from '../apply/target/since-planned';
import { CurrentFiles, fileAt, type CurrentFile } from '../changes/current-files';
import { keyOf } from '../changes/sent-blocks';
import { sentIn } from '../changes/sent-so-far';
import type { Job } from '../pace';
import { rangeOfLines, splitLines, toLf } from '../text/lines';
import { placeOf, shownPath } from '../workspace/paths';
import { nothingToGive, words, type Content, type RawSection } from './content';

/** Some 6,000 tokens. */
const MAX_QUOTED_CHARS = 24_000;
const MAX_UNUSED_NAMED = 30;

const OPENING =
  'Some of your last reply is not applied. Send again only what this note asks for, as SEARCH/REPLACE blocks under each file’s path, whose SEARCH lines are copied exactly from the file and occur in it once.';

const OLD_NUMBERS = 'Those line numbers are from before the file changed.';

/** Where the edits are that did find their place. */
type Fate = Share | 'waiting';

const OF_OTHER_EDITS: Record<Fate, string> = {
  all: 'Its other edits are in the file now. Do not send those again.',
  waiting: 'Its other edits wait in my review, and are not in the file yet. Do not send those again.',
  none: 'Its other edits are not in the file either. Send those again too.',
  some: 'It has changed since, and may hold only some of its other edits. Send again those that it lacks.',
};

async function textNow(file?: ProjectFile): Promise<string | undefined> {
  const state = file && (await readState(uriOf(file)));
  return state && !isRefusal(state) ? textOf(state) : undefined;
}

/** Nothing for a file that is gone, cannot be edited anyway, or is not for a chat to reach. */
async function quotable(file: ProjectFile, job: Job): Promise<CurrentFile | undefined> {
  const place = placeOf(uriOf(file));
  const target = place && (await new Locator({ asker: 'chat' }, job).judge(place));
  if (!target || isRefusal(target) || isRefusal(await readState(target.uri))) return undefined;
  const current = await new CurrentFiles(job).readNamed(fileAt(target.uri));
  return isRefusal(current) ? undefined : current;
}

/** The conversation was sent the whole file as it is now. The blocks of a pasted reply are only a guess. */
function modelHas(current: CurrentFile, { asker, blockIds }: Origin): boolean {
  if (asker !== 'chat') return false;
  const key = keyOf(current);
  const { files, wholeKeys } = sentIn({ blockIds });
  return wholeKeys.has(key) && files.some((sent) => keyOf(sent) === key && sent.digest === current.digest);
}

/** The lines around each refused edit, or else as much of the file as the model lacks. */
async function quote(
  file: ProjectFile,
  planned: PlannedFile,
  origin: Origin,
  job: Job,
): Promise<RawSection[]> {
  const current = await quotable(file, job);
  if (!current) return [];
  const { raw } = current;
  const name = `File: ${shownPath(uriOf(file))}`;
  const parts = linesToShowNow(planned, toLf(raw.text)).flatMap(([startLine, endLine]) => {
    const found = rangeOfLines(raw.text, { startLine, endLine });
    if ('lineCount' in found) return [];
    return { ...raw, range: found.range, header: [name, `lines: ${startLine}-${found.endLine}`] };
  });
  if (parts.length > 0) return parts;
  if (modelHas(current, origin)) return [words(`${file.path} is still exactly as I sent it to you.`)];
  if (raw.text.length <= MAX_QUOTED_CHARS) return [{ ...raw, header: [name], gives: fileAt(uriOf(file)) }];

  const end = raw.text.lastIndexOf('\n', MAX_QUOTED_CHARS) + 1 || MAX_QUOTED_CHARS;
  const lastLine = splitLines(raw.text.slice(0, end)).length;
  const length = count(splitLines(raw.text).length, 'line');
  return [
    { ...raw, range: [0, end], header: [name, `lines: 1-${lastLine}`], cut: `what follows line ${lastLine}` },
    words(`That is only the start of its ${length}. Ask for any other part that you need.`),
  ];
}

/** `isInReview` says that `planned` is as the open review has it. */
async function noteOnFile(
  planned: PlannedFile,
  isInReview: boolean,
  { files, origin }: PlanOfReply,
  job: Job,
): Promise<RawSection[]> {
  const { status, file, oldFile = file, reason = '' } = planned;
  const path = planned.path || 'code with no path';
  if (status === 'unchanged') return [];
  // The review no longer has the edits that were accepted, and the first plan does.
  const kept = files.find((other) => file && other.file?.id === file.id && other.status === status);
  const first = kept ?? planned;
  const now = await textNow(file);
  const held = isOffered(first) ? editsHeld(first, now) : undefined;
  const fate = held !== 'all' && isInReview && isOffered(planned) ? 'waiting' : held;
  const quoted = held === 'all' ? file : oldFile;
  const quotes = async (): Promise<RawSection[]> => (quoted ? quote(quoted, first, origin, job) : []);

  if (status === 'refused') {
    if (!isInReview && held !== 'none' && holdsLooseCode(planned, now)) return [];
    const lines = [`Not applied: ${path}. ${reason}`];
    if (now !== first.before && /\blines? \d/.test(reason)) lines.push(OLD_NUMBERS);
    if (fate) lines.push(OF_OTHER_EDITS[fate]);
    return [words(...lines), ...(await quotes())];
  }
  if (fate === 'all') return [];
  if (fate === 'some') {
    return [
      words(`${path} has changed since, and may hold only some of your edits. Do not send those again.`),
    ];
  }
  // A file that only the review has as suggested was placed by the user.
  if (status === 'suggested' && kept) {
    return [words(`Not applied: ${path}. Its code does not quote what it replaces.`), ...(await quotes())];
  }
  if (fate === 'waiting') {
    return [words(`The change to ${path} waits in my review, and is not made yet. Do not send it again.`)];
  }
  return [words(`Not applied: ${path}. Nothing is wrong with this change. Send it again as it was.`)];
}

function noteOnUnused(unused: LooseCode[]): RawSection[] {
  if (unused.length === 0) return [];
  const named = unused.slice(0, MAX_UNUSED_NAMED).map(({ start }) => `- ${start}`);
  const more = unused.length > named.length ? [`- and ${unused.length - named.length} more`] : [];
  const request = 'The code blocks that start as follows went to no file. Send again any that is an edit.';
  return [words(request, ...named, ...more)];
}

export async function gather({ id }: WithId, job: Job): Promise<Content> {
  const plan = recentPlan(id);
  if (!plan) throw nothingToGive('VS Code no longer holds that note. Type @apply for a new one.');
  const waiting = waitingOf(plan.reply);
  const { files, unused } = waiting ?? plan;
  const sections: RawSection[] = [];
  for (const planned of files) {
    await job.pause();
    sections.push(...(await noteOnFile(planned, waiting !== undefined, plan, job)));
  }
  sections.push(...noteOnUnused(unused.filter(({ isRequest }) => !isRequest)));
  if (sections.length === 0) throw nothingToGive('All of that reply is in the files now.');
  return { sections: [{ header: [], text: OPENING }, ...sections] };
}
