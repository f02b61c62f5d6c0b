// What speaks for a file, and how much. The weights were fitted on public bug reports and commit subjects; the
// method, and what each adds, are in docs/finding.md.
import type { Role } from './roles';

/** The title is a question's first line. Each signal is about 1 when it is strong. */
export interface Signals {
  /** BM25 of the title's words. */
  text: number;
  /** How much of the title it has at all, however long the file is. */
  coverage: number;
  /** It is among the very few files that have one of them. */
  rareWord: number;
  /** It defines a name that the title holds, or names that are made of its words. */
  defines: number;
  definesParts: number;
  /** Its name, or a folder on its path, has such a word. */
  name: number;
  folder: number;
  /** Its path has the `parser` of `parser: …` or `fix(parser): …`. */
  scope: number;
  /** The same for all of a longer text, and for its opening. */
  bodyText: number;
  openingText: number;
  bodyParts: number;
  bodyName: number;
  /** The text quotes its path, or a stack trace passes through it. */
  quoted: number;
  frame: number;
  /** One of the best files imports it. */
  imported: number;
  /** A recent commit to it had such words in its subject; it is changed often. */
  history: number;
  churn: number;
  /** It is open, or has changes that are not committed. */
  inUse: number;
  size: number;
  /** An `index.ts` or `__init__.py`, which names much and does little. */
  isIndex: number;
}

export type Weights = Signals & { roles: Record<Role, number> };

export const noSignals = (): Signals => ({
  text: 0,
  coverage: 0,
  rareWord: 0,
  defines: 0,
  definesParts: 0,
  name: 0,
  folder: 0,
  scope: 0,
  bodyText: 0,
  openingText: 0,
  bodyParts: 0,
  bodyName: 0,
  quoted: 0,
  frame: 0,
  imported: 0,
  history: 0,
  churn: 0,
  inUse: 0,
  size: 0,
  isIndex: 0,
});

const ROLES = { source: 0, example: -2.5, other: -3, generated: -3.5, docs: -4.5, test: -4.5 };

export const FOR_ONE_LINE: Weights = {
  ...noSignals(),
  text: 2.6,
  coverage: 1,
  rareWord: 2.1,
  defines: 1.5,
  definesParts: 0.7,
  name: 1.5,
  folder: 2.6,
  scope: 2.7,
  quoted: 5,
  frame: 6,
  imported: 0.4,
  history: 1.7,
  churn: 0.6,
  inUse: 0.7,
  size: 0.2,
  isIndex: -1.2,
  roles: ROLES,
};

export const FOR_A_REPORT: Weights = {
  ...noSignals(),
  text: 1.8,
  coverage: 0.4,
  rareWord: 1.2,
  defines: 1.4,
  definesParts: 0.5,
  folder: 3,
  scope: 1.1,
  bodyText: 2.1,
  openingText: 1.3,
  bodyParts: 1.2,
  bodyName: 1,
  quoted: 1.5,
  frame: 3.5,
  imported: 2.5,
  inUse: 0.7,
  size: -0.25,
  isIndex: -0.9,
  roles: ROLES,
};

export const FOR_A_TRACE: Weights = { ...FOR_A_REPORT, frame: 12 };

/** Written out, since this runs for thousands of files at each key. */
export const scoreOf = (s: Signals, w: Weights): number =>
  s.text * w.text +
  s.coverage * w.coverage +
  s.rareWord * w.rareWord +
  s.defines * w.defines +
  s.definesParts * w.definesParts +
  s.name * w.name +
  s.folder * w.folder +
  s.scope * w.scope +
  s.bodyText * w.bodyText +
  s.openingText * w.openingText +
  s.bodyParts * w.bodyParts +
  s.bodyName * w.bodyName +
  s.quoted * w.quoted +
  s.frame * w.frame +
  s.imported * w.imported +
  s.history * w.history +
  s.churn * w.churn +
  s.inUse * w.inUse +
  s.size * w.size +
  s.isIndex * w.isIndex;
