// What a project's last commits say of its files.
import { cutIntoTerms } from './words';

/** A commit to more files than this is a sweep, whose subject says little of any one. */
const MAX_FILES = 10;
/** The commit that is this far back counts half as much as the last. */
const HALF_AGE = 10;

export interface FileHistory {
  churn: number;
  /** The terms of each subject. */
  subjects: Set<number>[];
}

/** By path. `commits` are the newest first, and their subjects are masked. */
export function historyOf(commits: { subject: string; files: string[] }[]): Map<string, FileHistory> {
  const history = new Map<string, FileHistory>();
  commits.forEach(({ subject, files }, age) => {
    if (files.length > MAX_FILES) return;
    const terms = new Set<number>();
    cutIntoTerms(subject, (term) => terms.add(term));
    for (const file of files) {
      const own = history.get(file) ?? { churn: 0, subjects: [] };
      own.churn += 1 / (1 + age / HALF_AGE);
      own.subjects.push(terms);
      history.set(file, own);
    }
  });
  return history;
}
