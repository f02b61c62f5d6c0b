// Finds the files that code with no path may belong to, by their text.
import { isRefusal } from '../../../src-shared/errors';
import { FolderFiles, isUsuallyBinary } from '../../index/folder-files';
import { checkedWalkOf } from '../../index/watched-index';
import type { Job } from '../../pace';
import { Masker } from '../../secrets/masker';
import { tabUris } from '../../workspace/editors';
import { placeOf, workspaceFolders, type Place } from '../../workspace/paths';
import type { Holders, ProjectFile } from '../plan/project';
import { projectFileAt, type Locator } from './locate';

const MAX_CHARS_READ = 16 * 1024 * 1024;
const MAX_READING_MS = 750;
/** For all the searches of one reply together. */
const MAX_SEARCHING_MS = 750;
const MAX_FOUND = 5;
/** Masking is slow, so only this many files, those with the most hits, are masked and counted again. */
const MAX_MASKED = 50;

interface SearchedFile extends Place {
  text: string;
}

const countHeld = (text: string, wanted: string[]): number =>
  wanted.filter((one) => text.includes(one)).length;

const keyOf = ({ folder, path }: Place): string => `${folder.index}/${path}`;

/** It reads the files once for all the blocks of a reply. */
export class ContentSearch {
  private readonly files: SearchedFile[] = [];
  private areAllRead?: boolean;
  /** The planner works between two searches, and that time does not count. */
  private msLeft = MAX_SEARCHING_MS;

  constructor(
    private readonly locator: Locator,
    private readonly sent: Place[],
    private readonly job: Job,
  ) {}

  async filesHolding(wanted: string[]): Promise<Holders> {
    this.areAllRead ??= await this.readFiles();
    const endsAt = performance.now() + this.msLeft;
    const counts: { file: SearchedFile; held: number }[] = [];
    for (const file of this.files) {
      await this.job.pause('Searching');
      if (performance.now() > endsAt) break;
      counts.push({ file, held: countHeld(file.text, wanted) });
    }
    const hits = counts.filter(({ held }) => held > 0).sort((a, b) => b.held - a.held);
    const found: { file: ProjectFile; held: number }[] = [];
    for (const hit of hits.slice(0, MAX_MASKED)) {
      await this.job.pause();
      const target = await this.locator.judge(hit.file);
      if (isRefusal(target)) continue;
      const file = projectFileAt(target.uri);
      // A hit inside a secret would give it away, and does not count.
      const held = countHeld(new Masker().text(hit.file.text, { path: file.path }), wanted);
      if (held > 0 && !found.some((other) => other.file.id === file.id)) found.push({ file, held });
    }
    found.sort((a, b) => b.held - a.held);
    this.msLeft = endsAt - performance.now();

    const mayMissBest = (hits[MAX_MASKED]?.held ?? -1) >= (found[0]?.held ?? 0);
    return {
      files: found.slice(0, MAX_FOUND).map(({ file }) => file),
      isComplete: this.areAllRead && counts.length === this.files.length && !mayMissBest,
    };
  }

  /** The sent files and the open ones come first, as they are the likeliest where not all can be read. */
  private async *places(): AsyncGenerator<Place> {
    const given = new Set<string>();
    for (const named of [...this.sent, ...tabUris().flatMap((uri) => placeOf(uri) ?? [])]) {
      // These do not come from the index, so they may be ignored, or links.
      const target = await this.locator.judge(named);
      if (isRefusal(target) || given.has(keyOf(target.place))) continue;
      given.add(keyOf(target.place));
      yield target.place;
    }
    for (const folder of workspaceFolders()) {
      for (const listing of (await checkedWalkOf(folder, this.job)).listings) {
        for (const name of listing.names) {
          const place = { folder, path: listing.path + name };
          if (!name.endsWith('/') && !isUsuallyBinary(name) && !given.has(keyOf(place))) yield place;
        }
      }
    }
  }

  /** False if it stops at a limit. */
  private async readFiles(): Promise<boolean> {
    const readers = workspaceFolders().map((folder) => new FolderFiles(folder.uri));
    const endsAt = performance.now() + MAX_READING_MS;
    let chars = 0;
    for await (const place of this.places()) {
      await this.job.pause('Searching');
      if (chars > MAX_CHARS_READ || performance.now() > endsAt) return false;
      const file = await readers[place.folder.index]?.read(place.path);
      if (!file || isRefusal(file)) continue;
      this.files.push({ ...place, text: file.text });
      chars += file.text.length;
    }
    return true;
  }
}
