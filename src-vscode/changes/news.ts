// What a conversation has yet to hear of beside its files: commands, errors, and what became of its last edits.
import * as vscode from 'vscode';
import { problemsIn } from '../activity/assemble';
import type { Problem } from '../activity/bundle-schema';
import { recentRuns, type Run } from '../activity/terminal-log';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import { keysOf, type Difference } from './compare';
import { fileAt } from './current-files';
import { untoldFate, type Fate } from './replies';
import { keyOf, type SentFile } from './sent-blocks';
import type { SentSoFar } from './sent-so-far';

/** A command that still runs is new again once it has printed more, or has ended. */
export function nameOfRun({ id, endedAt, output }: Run): string {
  const lines = endedAt === undefined ? (output?.lines() ?? []) : [];
  const printed = lines.map(({ text }) => text);
  return digestOf(`${id} ${endedAt} ${printed.join('\n')}`);
}

export function unseenRuns({ blocks }: SentSoFar): Run[] {
  const seen = new Set(blocks.flatMap(({ runs = [] }) => runs));
  return recentRuns().filter((run) => !seen.has(nameOfRun(run)));
}

export interface FileError {
  problem: Problem;
  fileKey: string;
  /** It stays the same when the error moves to another line. */
  digest: string;
}

/** The errors of the files that have these keys, or of all files. */
export async function errorsIn(keys: Pick<Set<string>, 'has'> | undefined, job: Job): Promise<FileError[]> {
  const masker = new Masker();
  const errors: FileError[] = [];
  for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
    await job.pause('Reading problems');
    const fileKey = keyOf(fileAt(uri));
    if (keys && !keys.has(fileKey)) continue;
    const counts = new Map<string, number>();
    for (const problem of problemsIn(uri, diagnostics).filter(({ severity }) => severity === 'error')) {
      await job.pause('Reading problems');
      const { message } = problem;
      counts.set(message, (counts.get(message) ?? 0) + 1);
      const digest = digestOf(`${fileKey} ${counts.get(message)} ${masker.text(message)}`);
      errors.push({ problem, fileKey, digest });
    }
  }
  return errors;
}

/** So that the errors which these files have as they are sent will not pass for new ones. */
export async function noteErrorsOf(files: SentFile[], job: Job): Promise<void> {
  if (files.length === 0) return;
  const byKey = new Map(files.map((file) => [keyOf(file), file]));
  for (const { fileKey, digest } of await errorsIn(byKey, job)) {
    const file = byKey.get(fileKey);
    if (file) (file.errors ??= []).push(digest);
  }
}

/** Those that the model was last told of, and those that a file already had when it was first sent. */
function oldErrors({ blocks }: SentSoFar): Set<string> {
  let old = new Set<string>();
  const sentKeys = new Set<string>();
  for (const { errors, files } of blocks) {
    if (errors) old = new Set(errors);
    for (const file of files.filter((one) => !sentKeys.has(keyOf(one)))) {
      sentKeys.add(keyOf(file));
      for (const digest of file.errors ?? []) old.add(digest);
    }
  }
  return old;
}

export interface News {
  /** Without those that `fate` explains. */
  differences: Difference[];
  explained: Difference[];
  fate?: Fate;
  runs: Run[];
  /** All that the conversation's files have now. */
  errors: FileError[];
  newErrors: Problem[];
}

export async function newsFor(sent: SentSoFar, all: Difference[], job: Job): Promise<News> {
  const fate = await untoldFate(sent, job);
  const isExplained = ({ was, now, isOfUnsureText }: Difference): boolean =>
    !isOfUnsureText && fate?.explains(was, now) === true;
  const errors = await errorsIn(new Set([...sent.files.map(keyOf), ...all.flatMap(keysOf)]), job);
  const old = errors.length > 0 ? oldErrors(sent) : undefined;
  return {
    differences: all.filter((difference) => !isExplained(difference)),
    explained: all.filter(isExplained),
    fate,
    runs: unseenRuns(sent),
    errors,
    newErrors: errors.filter(({ digest }) => !old?.has(digest)).map(({ problem }) => problem),
  };
}
