// What became of a reply's edits. The review notes it here, in a record like a block's, and `@since` tells the model.
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import type { ProposedFile } from '../../src-shared/protocol';
import { someOf } from '../../src-shared/text';
import { UNWATCHED, type Job } from '../pace';
import { setting } from '../settings';
import { digestOf } from '../text/digest';
import { relativePath } from '../workspace/paths';
import { CurrentFiles, uriOf, type CurrentFile } from './current-files';
import {
  GONE,
  keepBlock,
  keptBlock,
  keyOf,
  noteFile,
  type FileAt,
  type SentBlock,
  type SentFile,
} from './sent-blocks';
import type { SentSoFar } from './sent-so-far';

const MAX_NAMES = 10;

/** A reply, and the browser's name for the conversation that wrote it. */
export interface ReplyFrom {
  reply: string;
  origin: { conversation?: string };
}

const noted = new vscode.EventEmitter<{ blockId: string; conversation: string; record: SentBlock }>();

/** The browser stores the record, and the window may close before the browser asks anything again. */
export const onReplyNoted = noted.event;

export const idOfReply = (reply: string): string => `reply-${digestOf(reply)}`;

const UNREVIEWED = { isOpen: false, isUndone: false };

const recordOf = (id: string): SentBlock =>
  keptBlock(id) ?? { files: [], madeAt: Date.now(), review: UNREVIEWED };

/** The reply's conversation will name it by its id, so no other conversation is to count it. */
export function claimReply(id: string): void {
  keepBlock(id, { ...recordOf(id), isClaimed: true });
}

/** `files` take the place of their earlier entries. */
export function noteReview(
  { reply, origin: { conversation } }: ReplyFrom,
  state: Partial<SentBlock['review']>,
  files: SentFile[] = [],
): void {
  const blockId = idOfReply(reply);
  const earlier = recordOf(blockId);
  const record: SentBlock = {
    ...earlier,
    files: [...new Map([...earlier.files, ...files].map((file) => [keyOf(file), file])).values()],
    review: { ...UNREVIEWED, ...earlier.review, ...state },
    madeAt: state?.isOpen ? Date.now() : earlier.madeAt,
    isRestored: undefined,
  };
  keepBlock(blockId, record);
  if (record.isClaimed && conversation) noted.fire({ blockId, conversation, record });
}

/** By `keyOf`. */
const entriesOf = ({ reply }: ReplyFrom): Map<string, SentFile> =>
  new Map(recordOf(idOfReply(reply)).files.map((file) => [keyOf(file), file]));

/** The review has opened. Nothing of these files is noted, or followed, until the user accepts them. */
export function noteProposed(from: ReplyFrom, planned: (FileAt & Pick<ProposedFile, 'status'>)[]): void {
  const entries = entriesOf(from);
  const files = planned.map((file) => ({ digest: GONE, ...entries.get(keyOf(file)), ...file }));
  noteReview(from, { isOpen: true }, files);
}

/** A text is absent where there is no file. `proposed` is without what the user changed in the review. */
export interface AcceptedFile {
  file: FileAt;
  status: ProposedFile['status'];
  before?: string;
  proposed?: string;
}

/** Both texts are noted as a block would give them, so that no digest of a secret is ever stored. */
export async function noteAccepted(from: ReplyFrom, accepted: AcceptedFile[]): Promise<void> {
  const current = new CurrentFiles(UNWATCHED);
  async function sentFileOf(file: FileAt, text: string | undefined): Promise<SentFile> {
    if (text === undefined) return { ...file, digest: GONE };
    const raw = { text, language: '', path: relativePath(uriOf(file)) };
    const masked = await current.masked(file, raw);
    if (isRefusal(masked)) return { ...file, digest: masked.kind, basis: 'parts' };
    return { ...noteFile(file, raw, { ...masked, isMasked: setting('maskSecrets') }), basis: 'parts' };
  }

  const entries = entriesOf(from);
  const files: SentFile[] = [];
  for (const { file, status, before, proposed } of accepted) {
    const earlier = entries.get(keyOf(file));
    const first = earlier?.proposed === undefined ? await sentFileOf(file, before) : earlier;
    files.push({ ...first, status, proposed: (await sentFileOf(file, proposed)).digest });
  }
  noteReview(from, { isUndone: false }, files);
}

export interface Fate {
  /** For the model. */
  line: string;
  /** For the menu, such as `edits undone`. */
  summary: string;
  digest: string;
  /** Whether the model can tell from `line` and its own reply how a file has come from `was` to `now`. */
  explains: (was?: SentFile, now?: CurrentFile) => boolean;
}

async function digestNowOf(
  file: SentFile,
  { files }: SentSoFar,
  current: CurrentFiles,
): Promise<string | undefined> {
  // Once the model has been sent the edited text, that text's stamp spares each later `@` the reading.
  const asEdited = files.find(
    (one) => one.digest === file.proposed && !one.lines && keyOf(one) === keyOf(file),
  );
  const look = await current.glance(asEdited ?? file);
  if (look === 'gone') return GONE;
  if (asEdited && look === 'unchanged') return asEdited.digest;
  const now = await current.readNamed(file);
  return isRefusal(now) ? undefined : now.digest;
}

/** It goes by the file's text, so Ctrl+Z and `git checkout` count as Undo does. */
async function fateOfFile(
  file: SentFile,
  record: SentBlock,
  sent: SentSoFar,
  current: CurrentFiles,
): Promise<string> {
  const { digest, status, proposed } = file;
  if (proposed === undefined) {
    // The window has closed on that review, and the browser may have been away for the last of it.
    if (record.review?.isOpen) return record.isRestored ? 'not known to be applied' : 'still undecided';
    return status === 'refused' ? 'not applied' : 'discarded';
  }
  const digestNow = await digestNowOf(file, sent, current);
  if (digestNow === proposed) return status === 'refused' ? 'accepted only in part' : 'accepted';
  return digestNow === digest || record.review?.isUndone ? 'undone' : 'changed by me';
}

/** Of the last reply that the user reviewed. Nothing when there is none, or the model has been told. */
export async function untoldFate(sent: SentSoFar, job: Job): Promise<Fate | undefined> {
  const { blocks } = sent;
  const replies = blocks.filter(({ review, files }) => review && files.length > 0);
  const record = replies.sort((a, b) => a.madeAt - b.madeAt).at(-1);
  if (!record) return undefined;
  const current = new CurrentFiles(job);
  const pathsByFate = new Map<string, string[]>();
  for (const file of record.files) {
    const fate = await fateOfFile(file, record, sent, current);
    pathsByFate.set(fate, [...(pathsByFate.get(fate) ?? []), relativePath(uriOf(file))]);
  }
  const clauses = Array.from(pathsByFate, ([fate, paths]) => `${fate} (${someOf(paths, MAX_NAMES)})`);
  const line = `The last edits of yours that I looked at were ${clauses.join('; ')}.`;
  const digest = digestOf(`${record.files[0]?.blockId} ${line}`);
  if (blocks.findLast(({ fate }) => fate)?.fate === digest) return undefined;

  const exact = record.files.filter(({ status, proposed }) => status === 'ready' && proposed !== undefined);
  // Before a restart the block has a short patch to give. After one it would have to give the whole file again.
  const explains: Fate['explains'] = (was, now) =>
    record.isRestored === true &&
    !was?.lines &&
    exact.some(
      (file) =>
        [was, now].every((side) => !side || keyOf(side) === keyOf(file)) &&
        file.digest === (was?.digest ?? GONE) &&
        file.proposed === (now?.digest ?? GONE),
    );
  const fates = [...pathsByFate.keys()].join(', some ').replace('by me', 'by you');
  const summary = pathsByFate.size > 1 ? `some edits ${fates}` : `edits ${fates}`;
  return { line, summary, digest, explains };
}
