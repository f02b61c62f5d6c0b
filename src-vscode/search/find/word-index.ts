// The index behind `@find:`. It keeps each file's terms as numbers, and none of its text.
// There is no inverted index: one pass over all terms takes a few milliseconds, and a changed file then only has to
// replace its own entry.
import type { InSteps } from '../../pace';
import { namesDefinedIn } from './defined-names';
import { moduleOf } from './imports';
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
  /** Of its text, in characters. */
  length: number;
  /** A term may stand here more than once. */
  terms: Int32Array;
  /** For each of `terms`. */
  facts: Uint16Array;
}

/** The counts add up, and the flags of both hold. */
const merged = (a: number, b: number): number =>
  ((a | b) & ~COUNT) | Math.min((a & COUNT) + (b & COUNT), COUNT);

/**
 * By a term's high bits, where it was last put. It takes the place of a Map, which is several times as slow. When it
 * points at another term, as after a collision or in the next file, the term is just put down anew.
 */
const lastPlaces = new Int32Array(1 << 14);

/** The terms are those of `searched`, which is the masked text or some of its lines. */
export function entryOf(path: string, text: string, searched = text): Entry {
  const terms: number[] = [];
  const facts: number[] = [];
  function add(term: number, fact: number): void {
    const place = lastPlaces[term >>> 18]!;
    if (place < terms.length && terms[place] === term) {
      facts[place] = merged(facts[place]!, fact);
    } else {
      lastPlaces[term >>> 18] = terms.length;
      terms.push(term);
      facts.push(fact);
    }
  }
  const addWords = (words: string, fact: number): void => cutIntoTerms(words, (term) => add(term, fact));
  addWords(searched, 1);
  for (const name of isCode(path) ? namesDefinedIn(searched) : []) {
    addWords(name, IN_DEFINITION);
    add(termOfName(name), DEFINED);
  }
  const module = moduleOf(path);
  const nameStart = module.lastIndexOf('/') + 1;
  addWords(module.slice(nameStart).replaceAll('-', '_'), IN_NAME);
  addWords(module.slice(0, nameStart), IN_FOLDER);
  return {
    path,
    role: roleOf(path, text),
    isIndex: /(?:^|\/)(?:__init__|index|mod)\.\w+$/.test(path),
    length: text.length,
    terms: new Int32Array(terms),
    facts: new Uint16Array(facts),
  };
}

/** What an entry costs beside its terms, with its share of the lookups. */
const ENTRY_BYTES = 1000;
const TERM_BYTES = 6;

const bytesOf = ({ terms }: Entry): number => ENTRY_BYTES + TERM_BYTES * terms.length;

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

  get entries(): Entry[] {
    return [...this.byPath.values()];
  }

  get(path: string): Entry | undefined {
    return this.byPath.get(path);
  }

  set(entry: Entry): void {
    this.delete(entry.path);
    this.bytes += bytesOf(entry);
    this.byPath.set(entry.path, entry);
  }

  delete(path: string): void {
    const old = this.byPath.get(path);
    if (old) this.bytes -= bytesOf(old);
    this.byPath.delete(path);
  }

  /** The files that have any of the asked words. Each word is given as the terms of its forms. */
  *filesWith(asked: number[][]): InSteps<FileMatches[]> {
    const indexes = new Map<number, number>();
    // By a term's high bits. This rules out nearly every term, and is far quicker than the map.
    const mayBeAsked = new Uint8Array(1 << 18);
    for (const [index, forms] of asked.entries()) {
      for (const term of forms) {
        indexes.set(term, index);
        mayBeAsked[term >>> 14] = 1;
      }
    }
    const factsByIndex = new Uint16Array(asked.length);

    function matchesIn({ terms, facts }: Entry): number[] {
      const found: number[] = [];
      for (let at = 0; at < terms.length; at++) {
        const term = terms[at]!;
        const index = mayBeAsked[term >>> 14] ? indexes.get(term) : undefined;
        if (index === undefined) continue;
        if (factsByIndex[index] === 0) found.push(index);
        factsByIndex[index] = merged(factsByIndex[index]!, facts[at]!);
      }
      const matches = found.map((index) => (index << 16) | factsByIndex[index]!);
      for (const index of found) factsByIndex[index] = 0;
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
}
