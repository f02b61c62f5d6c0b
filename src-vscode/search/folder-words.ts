// Keeps the word index of each workspace folder. It is built when first asked for, and then follows file by file.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { count, grouped } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import { uncommittedFiles } from '../git/history';
import { gitProgram } from '../git/repositories';
import { locate } from '../git/run';
import { FolderFiles, isUsuallyBinary } from '../index/folder-files';
import { statOrNone, type FolderIndex } from '../index/folder-index';
import { filesInTreeOrder, type Walk } from '../index/listing';
import { indexOf, recentWalkOf } from '../index/watched-index';
import { UNWATCHED, type Job } from '../pace';
import { Masker } from '../secrets/masker';
import { setting } from '../settings';
import type { Disk } from '../workspace/disk';
import { tabUris } from '../workspace/editors';
import { placeOf } from '../workspace/paths';
import { roleOf } from './find/roles';
import { entryOf, WordIndex } from './find/word-index';
import { linesWith, patternOf } from './find/words';

const MAX_INDEX_BYTES = 64 * 1000 * 1000;
/** With this many files or fewer, each search checks every stamp, which is quicker than the watcher's report. */
const FEW_FILES = 300;
/** A watcher may miss an edit, as under `files.watcherExclude`. So a sweep follows an answer, at most this often. */
const SWEEP_MS = 5000;
/** Lets an answer leave before the work that follows it starts. */
const AFTER_ANSWER_MS = 100;
/** With more words, most lines have one. With more files, the index is the quicker, since it stops when full. */
const MAX_SKIMMED = { stems: 50, files: 50_000 };
/** Git's list of changed files is used again for this long, and after that while the next is on its way. */
const FRESH_MS = 5000;
/** A ranking does without that list if git has not given it by then. */
const GIT_WAIT_MS = 300;

class FolderWords {
  private readonly index = new WordIndex();
  /** By path, for every listed file: what `stat` said when it was read. None if it is unread, or unsaved text was read. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly unread = new Set<string>();
  private unsaved: string[] = [];
  private walk?: Walk;
  private hasSkimmed = false;
  private sweptAt = 0;
  private lastUpdate: Promise<unknown> = Promise.resolve();
  /** Stops the indexing that nobody waits for. The next search goes on with it, and shows its progress. */
  private unasked = new AbortController();
  private uncommitted?: { paths: Promise<string[] | undefined>; askedAt: number; gitChangedAt?: number };

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly disk: Disk,
    readonly settings: string,
  ) {}

  /**
   * The index, brought up to date, one caller at a time. What was read before a cancellation stays read.
   * With `stems`, it may be good for those alone.
   */
  update(job: Job, stems?: string[]): Promise<WordIndex> {
    this.unasked.abort();
    this.unasked = new AbortController();
    const unasked = UNWATCHED.until(this.unasked.signal);
    const done = this.lastUpdate.then(() => this.catchUp(job, stems));
    this.lastUpdate = done.then(() => this.afterAnswer(unasked)).catch(() => undefined);
    return done;
  }

  /** Which part is searched, when that is not all. */
  get notes(): (string | undefined)[] {
    const [first] = this.unread;
    if (first === undefined || this.index.bytes < MAX_INDEX_BYTES) return [this.walk?.note];
    const searched = grouped(this.stamps.size - this.unread.size);
    return [
      this.walk?.note,
      `The index is full, so ${searched} of ${count(this.stamps.size, 'file')} were searched: source first, up to ${first}. Add rules to ctxbridge.exclude to reach the rest.`,
    ];
  }

  private async afterAnswer(job: Job): Promise<void> {
    if (Date.now() - this.sweptAt > SWEEP_MS) {
      this.sweptAt = Date.now();
      void setTimeout(AFTER_ANSWER_MS).then(() => this.sweep(UNWATCHED));
    }
    await setTimeout(AFTER_ANSWER_MS, undefined, { signal: job.signal });
    await this.readUnread(job);
  }

  private async catchUp(job: Job, stems?: string[]): Promise<WordIndex> {
    const names = indexOf(this.folder);
    const isSmall =
      this.walk !== undefined && this.stamps.size <= FEW_FILES && this.disk.localRoot !== undefined;
    const walk = await (isSmall ? names.walk('', job) : recentWalkOf(this.folder, job));
    if (walk !== this.walk) await this.relist(walk, job);
    this.walk = walk;
    const documents = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
    const unsaved = this.pathsOf(documents.filter(({ isDirty }) => isDirty).map(({ uri }) => uri));
    for (const path of [...names.takeChangedFiles(), ...this.unsaved, ...unsaved]) this.markUnread(path);
    this.unsaved = unsaved;
    const isFirst = this.index.bytes === 0 && !this.hasSkimmed;
    if (isFirst && stems && stems.length <= MAX_SKIMMED.stems && this.unread.size <= MAX_SKIMMED.files) {
      return this.skim(patternOf(stems), job);
    }
    if (isSmall) await this.sweep(job);
    await this.readUnread(job);
    return this.index;
  }

  private pathsOf(uris: vscode.Uri[]): string[] {
    return uris
      .map(placeOf)
      .flatMap((place) => (place?.folder.index === this.folder.index ? place.path : []));
  }

  private markUnread(path: string): void {
    if (this.stamps.has(path)) this.unread.add(path);
  }

  /** Follows the files that came and went. Source is read first, in case the index fills up. */
  private async relist({ listings }: Walk, job: Job): Promise<void> {
    const gone = new Set(this.stamps.keys());
    const added: Record<'source' | 'others', string[]> = { source: [], others: [] };
    for (const path of filesInTreeOrder(listings)) {
      await job.pause('Listing files');
      if (gone.delete(path) || isUsuallyBinary(path)) continue;
      added[roleOf(path) === 'source' ? 'source' : 'others'].push(path);
    }
    for (const path of gone) {
      this.stamps.delete(path);
      this.unread.delete(path);
      this.index.delete(path);
    }
    for (const path of [...added.source, ...added.others]) {
      this.stamps.set(path, undefined);
      this.unread.add(path);
    }
  }

  /** Marks the files whose stamps have changed. A virtual file system has none, so its watcher is believed. */
  private async sweep(job: Job): Promise<void> {
    for (const [path, stamp] of this.disk.localRoot ? this.stamps : []) {
      await job.pause('Looking for changes');
      if (this.unread.has(path)) continue;
      if (stamp === undefined || stamp !== (await statOrNone(this.disk, path))?.stamp) this.markUnread(path);
    }
  }

  /**
   * A first question waits only for the lines that have its own words, and for the masking of the files that hold
   * them. The whole index is made after the answer.
   */
  private async skim(pattern: RegExp, job: Job): Promise<WordIndex> {
    const index = new WordIndex();
    const files = new FolderFiles(this.folder.uri);
    const masker = new Masker();
    for (const path of this.unread) {
      await job.pause('Reading files');
      const file = await files.read(path);
      if (isRefusal(file)) continue;
      const lines = linesWith(pattern, file.text);
      const masked = lines ? masker.text(file.text, { path }) : file.text;
      index.set(entryOf(path, file.text, masked === file.text ? lines : linesWith(pattern, masked)));
    }
    this.hasSkimmed = true;
    return index;
  }

  private async readUnread(job: Job): Promise<void> {
    if (this.unread.size === 0) return;
    const files = new FolderFiles(this.folder.uri);
    const masker = new Masker();
    const total = this.unread.size;
    job.describe(() => `Indexed ${grouped(total - this.unread.size)} of ${count(total, 'file')}`);
    for (const path of this.unread) {
      await job.pause();
      if (this.index.bytes >= MAX_INDEX_BYTES && !this.index.get(path)) continue;
      const file = await files.read(path);
      if (isRefusal(file)) this.index.delete(path);
      else this.index.set(entryOf(path, file.text, masker.text(file.text, { path })));
      // Without a stamp, a binary file would be read again after every sweep.
      this.stamps.set(path, (isRefusal(file) ? await statOrNone(this.disk, path) : file)?.stamp);
      this.unread.delete(path);
    }
  }

  /** What is being worked on, by path: `open`, or `changed` if that is not committed. */
  async filesInUse(): Promise<Map<string, string>> {
    const inUse = new Map(this.pathsOf(tabUris()).map((path) => [path, 'open']));
    for (const path of (await this.uncommittedFiles()) ?? []) inUse.set(path, 'changed');
    return inUse;
  }

  private async uncommittedFiles(): Promise<string[] | undefined> {
    const { scheme, fsPath } = this.folder.uri;
    const location = scheme === 'file' ? locate(fsPath) : undefined;
    if (!location) return undefined;
    // Git's own folder changes at each commit, checkout and reset.
    const gitChangedAt = fs.statSync(location.gitFolder, { throwIfNoEntry: false })?.ctimeMs;
    const last = this.uncommitted?.gitChangedAt === gitChangedAt ? this.uncommitted : undefined;
    if (!last || Date.now() - last.askedAt > FRESH_MS) {
      const asking = uncommittedFiles({ program: gitProgram(), directory: fsPath }).catch(() => []);
      const next = { paths: last?.paths ?? within(GIT_WAIT_MS, asking), askedAt: Date.now(), gitChangedAt };
      void asking.then(() => (next.paths = asking));
      this.uncommitted = next;
    }
    return this.uncommitted?.paths;
  }
}

/** Keyed by the index of names, so that the words are dropped with it, as when `ctxbridge.exclude` changes. */
const wordsByIndex = new WeakMap<FolderIndex, FolderWords>();

export function wordsOf(folder: vscode.WorkspaceFolder): FolderWords {
  const settings = `${setting('maskSecrets')} ${setting('maxFileSizeKB')}`;
  const known = wordsByIndex.get(indexOf(folder));
  const words =
    known?.settings === settings ? known : new FolderWords(folder, indexOf(folder).disk, settings);
  wordsByIndex.set(indexOf(folder), words);
  return words;
}
