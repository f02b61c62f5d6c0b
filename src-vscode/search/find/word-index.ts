// The entries of one workspace folder, and the ways from a quoted path or an import to its files.
import type { InSteps } from '../../pace';
import type { Entry } from './entry';
import { ImportResolver, moduleOf } from './imports';

const FILES_BETWEEN_PAUSES = 512;
/** What an entry costs beside its terms, with its share of the lookups. */
const ENTRY_BYTES = 1000;
const TERM_BYTES = 6;

const LIBRARY_FOLDER = /^(?:(?:site|dist)-packages|node_modules|gems|python\d.*|registry|mod)$/;

const bytesOf = ({ terms, imports }: Entry): number =>
  ENTRY_BYTES + TERM_BYTES * terms.length + imports.length;

export class PathLookup {
  readonly resolver = new ImportResolver();
  /** By a file's name and by its module's, in lower case. */
  private readonly byLastStep = new Map<string, string[]>();

  add(file: string): void {
    this.resolver.add(file);
    for (const spelling of new Set([file, moduleOf(file)])) {
      const name = spelling.slice(spelling.lastIndexOf('/') + 1).toLowerCase();
      const files = this.byLastStep.get(name) ?? [];
      files.push(file);
      this.byLastStep.set(name, files);
    }
  }

  importedBy({ path, imports }: Entry): string[] {
    return imports.split('\n').flatMap((written) => (written ? this.resolver.resolve(path, written) : []));
  }

  /** The files that agree with the most of these last steps. A trace from another machine starts differently. */
  filesAt(steps: string[]): string[] {
    let most = 1;
    let files: string[] = [];
    for (const file of this.byLastStep.get(steps.at(-1) ?? '') ?? []) {
      const agreeing = Math.max(
        agreeingSteps(file, steps, true),
        agreeingSteps(moduleOf(file), steps, false),
      );
      if (agreeing > most) files = [];
      most = Math.max(most, agreeing);
      if (agreeing === most) files.push(file);
    }
    return files;
  }
}

/** A name alone counts only where one side has no more, or `/usr/lib/json/utils.py` would be the project's `utils.py`. */
function agreeingSteps(path: string, steps: string[], nameMayDo: boolean): number {
  const own = path.toLowerCase().split('/');
  const shorter = Math.min(own.length, steps.length);
  let count = 0;
  while (count < shorter && own.at(-1 - count) === steps.at(-1 - count)) count++;
  const isAlone = shorter === 1 && !steps.some((step) => LIBRARY_FOLDER.test(step));
  return count > 1 || (nameMayDo && isAlone) ? count : 0;
}

export class WordIndex {
  bytes = 0;
  private readonly byPath = new Map<string, Entry>();
  private paths?: PathLookup;
  /** Counts the times that a file came or went. */
  private version = 0;

  get entries(): Entry[] {
    return [...this.byPath.values()];
  }

  get(path: string): Entry | undefined {
    return this.byPath.get(path);
  }

  has(path: string): boolean {
    return this.byPath.has(path);
  }

  set(entry: Entry): void {
    const old = this.byPath.get(entry.path);
    this.bytes += bytesOf(entry) - (old ? bytesOf(old) : 0);
    this.byPath.set(entry.path, entry);
    if (old) return;
    this.paths?.add(entry.path);
    this.version++;
  }

  delete(path: string): void {
    const old = this.byPath.get(path);
    if (!old) return;
    this.bytes -= bytesOf(old);
    this.byPath.delete(path);
    this.paths = undefined;
    this.version++;
  }

  *lookup(): InSteps<PathLookup> {
    if (this.paths) return this.paths;
    const { version } = this;
    const paths = new PathLookup();
    for (const [at, path] of [...this.byPath.keys()].entries()) {
      if (at % FILES_BETWEEN_PAUSES === 0) yield;
      paths.add(path);
    }
    if (version === this.version) this.paths = paths;
    return paths;
  }
}
