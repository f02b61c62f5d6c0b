// What the index keeps of one file: its terms as numbers, and none of its text.
import { endOfLine } from '../../../src-shared/text';
import type { InSteps } from '../../pace';
import { namesDefinedIn } from './definitions';
import { importsIn, moduleOf } from './imports';
import { isCode, roleOf, type Role } from './roles';
import { cutIntoTerms, termOfName } from './words';

// The low byte of a term's facts is how often the text has it. These say where else it stands.
export const COUNT = 0xff;
export const DEFINED = 0x100;
export const IN_DEFINITION = 0x200;
export const IN_NAME = 0x400;
export const IN_FOLDER = 0x800;

export interface Entry {
  path: string;
  role: Role;
  isIndex: boolean;
  /** How many terms its text has. */
  length: number;
  /** The paths that it imports, one on each line. */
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
  const imports = isCode(path) ? importsIn(text.slice(0, STEP_CHARS)).map((one) => one.path) : [];
  return {
    path,
    role: roleOf(path, text),
    isIndex: /(?:^|\/)(?:__init__|index|mod)\.\w+$/.test(path),
    length,
    // A copy, since a slice of the text would keep all of it in memory.
    imports: structuredClone(imports.join('\n')),
    ...packed(facts),
  };
}
