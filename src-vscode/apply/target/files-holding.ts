// Finds the file that code with no path belongs to. It runs at every `@`, so it reads only so much.
import type * as vscode from 'vscode';
import { isRefusal } from '../../../src-shared/errors';
import { checkedWalkOf } from '../../index/cache';
import { FolderFiles, isUsuallyBinary } from '../../index/folder-files';
import type { Job } from '../../pace';
import { Masker } from '../../secrets/masker';
import { tabUris } from '../../workspace/editors';
import { placeOf, relativePath, uriBelow, workspaceFolders, type Place } from '../../workspace/paths';
import type { Locator } from './locate';

const MAX_CHARS_READ = 16 * 1024 * 1024;
/** For all the searches of one reply together. */
const MAX_SEARCH_MS = 1500;
const MAX_FOUND = 5;
/** Only these, which hold the most, are masked and counted again. */
const MAX_MASKED = 50;

interface SearchedFile extends Place {
  text: string;
}

const countHeld = (text: string, wanted: string[]): number =>
  wanted.filter((one) => text.includes(one)).length;

/** The indexed files. The open ones come first, as they are the likeliest where not all can be read. */
async function* placesToSearch(job: Job): AsyncGenerator<Place> {
  const open = tabUris().flatMap((uri) => placeOf(uri) ?? []);
  yield* open;
  for (const folder of workspaceFolders()) {
    const done = new Set(open.filter((place) => place.folder.index === folder.index).map(({ path }) => path));
    for (const listing of (await checkedWalkOf(folder, job)).listings) {
      for (const name of listing.names) {
        const path = listing.path + name;
        if (!name.endsWith('/') && !isUsuallyBinary(name) && !done.has(path)) yield { folder, path };
      }
    }
  }
}

/** One is made for each reply, and reads the files once for all of its blocks. */
export class ContentSearch {
  private files?: Promise<SearchedFile[]>;
  private endsAt = Infinity;

  constructor(
    private readonly locator: Locator,
    private readonly job: Job,
  ) {}

  async filesHolding(wanted: string[]): Promise<vscode.Uri[]> {
    this.files ??= this.readFiles();
    const hits: { file: SearchedFile; held: number }[] = [];
    for (const file of await this.files) {
      await this.job.pause('Searching');
      // A search that is cut short might take one of several files for the only one.
      if (performance.now() > this.endsAt) return [];
      const held = countHeld(file.text, wanted);
      if (held > 0) hits.push({ file, held });
    }
    hits.sort((a, b) => b.held - a.held);

    const found = new Map<string, { uri: vscode.Uri; held: number }>();
    for (const { file } of hits.slice(0, MAX_MASKED)) {
      // Counted again once masked: a hit inside a secret would give it away.
      const path = relativePath(uriBelow(file.folder.uri, file.path));
      const held = countHeld(await new Masker().longExcerpt({ text: file.text, path }, this.job), wanted);
      const target = held > 0 ? await this.locator.judge(file) : undefined;
      if (target && !isRefusal(target)) found.set(target.uri.toString(), { uri: target.uri, held });
    }
    const mostFirst = [...found.values()].sort((a, b) => b.held - a.held);
    return mostFirst.slice(0, MAX_FOUND).map(({ uri }) => uri);
  }

  private async readFiles(): Promise<SearchedFile[]> {
    const readers = workspaceFolders().map((folder) => new FolderFiles(folder.uri));
    const startedAt = performance.now();
    const files: SearchedFile[] = [];
    let chars = 0;
    for await (const place of placesToSearch(this.job)) {
      await this.job.pause('Searching');
      if (chars > MAX_CHARS_READ || performance.now() > startedAt + MAX_SEARCH_MS / 2) break;
      const file = await readers[place.folder.index]?.read(place.path);
      if (!file || isRefusal(file)) continue;
      files.push({ ...place, text: file.text });
      chars += file.text.length;
    }
    this.endsAt = performance.now() + MAX_SEARCH_MS / 2;
    return files;
  }
}
