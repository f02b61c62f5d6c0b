// The index behind `@find:`. It keeps each file's terms as numbers, and none of its text.
// There is no inverted index: one pass over all terms takes a few milliseconds, and a changed file then only has to
// replace its own entry.
import { endOfLine } from '../../../src-shared/text';
import type { InSteps } from '../../pace';
import { namesDefinedIn } from './defined-names';
import { ImportResolver, importsIn, moduleOf } from './imports';
import { isCode, roleOf, type Role } from './roles';
import { cutIntoTerms, termOfName } from './words';

// A term's facts in one file. The low byte is how often the text has it, and the flags say where else it stands.
export const COUNT = 0xff;
/** It is the whole of a name that the file defines: `parseHeader`. */
export const DEFINED = 0x100;
/** It is such a name, or a word of one: `header`. */
export const IN_DEFINITION = 0x200;
export const IN_NAME = 0x400;
export const IN_FOLDER = 0x800;

interface Entry {
  path: string;
  role: Role;
  isIndex: boolean;
  /** How many terms its text has. */
  length: number;
  /** For a test, the paths that it imports, one on each line. They tell which files it is a test of. */
  imports: string;
  terms: Int32Array;
  /** For each of `terms`. */
  facts: Uint16Array;
}

/** `Int32Array.from` takes several times as long. */
function packed(byTerm: Map<number, number>): Pick<Entry, 'terms' | 'facts'> {
  const terms = new Int32Array(byTerm.size);
  const facts = new Uint16Array(byTerm.size);
  let at = 0;
  byTerm.forEach((own, term) => {
    terms[at] = term;
    facts[at] = own;
    at++;
  });
  return { terms, facts };
}

const STEP_CHARS = 64 * 1024;

/** `text` is masked already. */
export function* entryOf(path: string, text: string): InSteps<Entry> {
  const facts = new Map<number, number>();
  const mark = (term: number, flag: number): void => void facts.set(term, (facts.get(term) ?? 0) | flag);
  let length = 0;
  function count(term: number): void {
    const known = facts.get(term) ?? 0;
    if ((known & COUNT) < COUNT) facts.set(term, known + 1);
    length++;
  }
  for (let start = 0; start < text.length;) {
    if (start > 0) yield;
    // A step ends with a line, unless that is very long.
    const end = Math.min(endOfLine(text, start + STEP_CHARS), start + 2 * STEP_CHARS);
    const step = text.slice(start, end);
    cutIntoTerms(step, count);
    for (const name of isCode(path) ? namesDefinedIn(step) : []) {
      cutIntoTerms(name, (term) => mark(term, IN_DEFINITION));
      const whole = termOfName(name);
      if (whole !== undefined) mark(whole, DEFINED);
    }
    start = end;
  }
  const module = moduleOf(path);
  const nameStart = module.lastIndexOf('/') + 1;
  cutIntoTerms(module.slice(nameStart).replaceAll('-', '_'), (term) => mark(term, IN_NAME));
  cutIntoTerms(module.slice(0, nameStart), (term) => mark(term, IN_FOLDER));
  const role = roleOf(path, text);
  const imports = role === 'test' && isCode(path) ? importsIn(text.slice(0, STEP_CHARS)) : [];
  return {
    path,
    role,
    isIndex: /(?:^|\/)(?:__init__|index|mod)\.\w+$/.test(path),
    length,
    // A copy, since a slice of the text would keep all of it in memory.
    imports: structuredClone(imports.map((one) => one.path).join('\n')),
    ...packed(facts),
  };
}

/** What an entry costs beside its terms, with its share of the lookups. */
const ENTRY_BYTES = 1000;
const TERM_BYTES = 6;

const bytesOf = ({ terms, imports }: Entry): number =>
  ENTRY_BYTES + TERM_BYTES * terms.length + imports.length;

export interface FileMatches {
  entry: Entry;
  /** One number for each asked term that the file has: the term's index in the high half, and its facts in the low. */
  matches: number[];
}

export const termIndexOf = (match: number): number => match >>> 16;

const FILES_BETWEEN_PAUSES = 256;

/** The entries of one workspace folder. */
export class WordIndex {
  bytes = 0;
  private readonly byPath = new Map<string, Entry>();
  /** `waiting` are the paths that the resolver has yet to be given. It cannot forget one, so a deletion drops it. */
  private importing?: { resolver: ImportResolver; waiting: string[] };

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
    if (!old) this.importing?.waiting.push(entry.path);
  }

  delete(path: string): void {
    const old = this.byPath.get(path);
    if (!old) return;
    this.bytes -= bytesOf(old);
    this.byPath.delete(path);
    this.importing = undefined;
  }

  /** The files that have any of `terms`. */
  *filesWith(terms: number[]): InSteps<FileMatches[]> {
    const indexes = new Map(terms.map((term, index) => [term, index]));
    // By a term's high half. This rules out nearly every term, and is far quicker than the map.
    const mayBeAsked = new Uint8Array(1 << 16);
    for (const term of terms) mayBeAsked[term >>> 16] = 1;

    function matchesIn({ terms: own, facts }: Entry): number[] {
      const matches: number[] = [];
      for (let at = 0; at < own.length; at++) {
        const term = own[at]!;
        const index = mayBeAsked[term >>> 16] ? indexes.get(term) : undefined;
        if (index !== undefined) matches.push((index << 16) | facts[at]!);
      }
      return matches;
    }

    const files: FileMatches[] = [];
    for (const [at, entry] of this.entries.entries()) {
      if (at % FILES_BETWEEN_PAUSES === 0) yield;
      const matches = matchesIn(entry);
      if (matches.length > 0) files.push({ entry, matches });
    }
    return files;
  }

  *resolver(): InSteps<ImportResolver> {
    this.importing ??= { resolver: new ImportResolver(), waiting: [...this.byPath.keys()] };
    const { resolver, waiting } = this.importing;
    while (waiting.length > 0) {
      for (const path of waiting.splice(0, FILES_BETWEEN_PAUSES)) resolver.add(path);
      yield;
    }
    return resolver;
  }
}
