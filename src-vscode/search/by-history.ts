// `@diff:main` and `@commit:words`.
import { messageOf } from '../../src-shared/errors';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import {
  commitAt,
  findCommits,
  hasCommits,
  listRefs,
  NO_COMMITS,
  parseRange,
  resolveCommit,
  subjectOf,
  type Commit,
} from '../git/history';
import { findCheckouts, NO_REPOSITORY, type Checkout } from '../git/repositories';
import type { Git } from '../git/run';
import { rankByName } from '../index/rank';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { itemOf } from '../workspace/item-of';
import { relativePath } from '../workspace/paths';
import { bestOf, nothingFound } from './by-path';

/** Asks every repository. `whenNone` is the note if they have commits, and yet none gives an item. */
async function inEachCheckout(
  search: (checkout: Checkout) => Promise<Item[]>,
  whenNone: string,
  job: Job,
): Promise<Found> {
  const checkouts = await findCheckouts(job.signal);
  const [first] = checkouts;
  if (!first) return nothingFound(NO_REPOSITORY);
  let note: string | undefined;
  async function searchIn(checkout: Checkout): Promise<Item[]> {
    try {
      return (await search(checkout)).map(withScore);
    } catch (error) {
      job.signal.throwIfAborted();
      note = `In ${relativePath(checkout.uri)}, git failed: ${messageOf(error)}`;
      return [];
    }
  }
  const found = await Promise.all(checkouts.map(searchIn));
  const items = bestOf(found.flat());
  if (items.length === 0) note ??= (await hasCommits(first.git)) ? whenNone : NO_COMMITS;
  return { items, note };
}

/** Keeps a list in its order, and puts a weak match below another repository's sure one. */
const withScore = (item: Item, index: number): Item => ({
  ...item,
  score: (item.weak ? 1 : 2) * MAX_RESULTS - index,
});

interface Choice {
  name: string;
  kind: string;
  weak?: boolean;
}

/** Only this many of the latest refs are matched loosely, since a project may have tens of thousands of tags. */
const MAX_MATCHED_LOOSELY = 2000;

const STAGED: Choice = { name: 'staged', kind: 'What would be committed' };

async function choicesFor(git: Git, typed: string): Promise<Choice[]> {
  const refs = await listRefs(git);
  const range = parseRange(typed);
  if (!range) {
    const defaults = refs[0]?.kind === 'default branch' ? 1 : 0;
    return namedLike(git, typed, [...refs.slice(0, defaults), STAGED, ...refs.slice(defaults)]);
  }
  // The name after the dots is the one being typed. `v1..` is a range as it stands.
  const { from, dots, to } = range;
  if (from && !(await isCommit(git, from))) return [];
  const otherRefs = refs.filter(({ name }) => name !== from);
  const ends = await namedLike(git, to, otherRefs);
  if (from && !to) ends.unshift({ name: '', kind: 'up to HEAD' });
  return ends.map((end) => ({ ...end, name: from + dots + end.name }));
}

/** A hash, or the like of `HEAD~3`. Git fails on some that are half typed, such as `main@{u`. */
const isCommit = (git: Git, typed: string): Promise<boolean> =>
  resolveCommit(git, typed).then(Boolean, () => false);

/** The name as typed, then those that start with it, then looser matches. */
async function namedLike(git: Git, typed: string, all: Choice[]): Promise<Choice[]> {
  const exact = all.filter(({ name }) => name === typed);
  const lowered = typed.toLowerCase();
  const starting = all.filter(({ name }) => name.toLowerCase().startsWith(lowered));
  const holding = all.filter(({ name }) => name.toLowerCase().includes(lowered));
  const asTyped = exact.length === 0 && (await isCommit(git, typed)) ? [{ name: typed, kind: 'commit' }] : [];
  const sure = new Set([...exact, ...asTyped, ...starting, ...holding]);
  const others = all.slice(0, MAX_MATCHED_LOOSELY).filter((choice) => !sure.has(choice));
  const loose = rankByName(typed, others, ({ name }) => name);
  return [...sure, ...loose.map(([choice]) => ({ ...choice, weak: true }))];
}

export function searchDiffs(typed: string, job: Job): Promise<Found> {
  async function search({ uri, git }: Checkout): Promise<Item[]> {
    const choices = await choicesFor(git, typed);
    return choices.slice(0, MAX_RESULTS).map(({ name, kind, weak }) => {
      const range = kind === STAGED.kind ? { staged: true } : { base: name };
      return itemOf({ kind: 'diff', ...range, folder: uri.toString() }, { detail: kind, weak });
    });
  }
  return inEachCheckout(search, `No branch, tag or commit is named like "${typed}".`, job);
}

/** `3fa9c1`, or `HEAD~2`. */
const NAMES_A_COMMIT = /^([\da-f]{4,64}|HEAD([~^]\d*)*)$/i;

export function searchCommits(typed: string, job: Job): Promise<Found> {
  const words = typed.split(/[\s\0]+/).filter(Boolean);
  const masker = new Masker();

  function itemFor(commit: Commit, { uri }: Checkout): Item {
    const label = masker.text(subjectOf(commit)) || '(no message)';
    const detail = `${commit.hash.slice(0, 7)} · ${commit.date} · ${commit.author}`;
    return itemOf({ kind: 'commit', hash: commit.hash, folder: uri.toString() }, { label, detail });
  }

  /** The words must be in the masked message too, or a search would spell out a secret in it, letter by letter. */
  function showsWords({ message }: Commit): boolean {
    const shown = masker.text(message).toLowerCase();
    return words.every((word) => shown.includes(word.toLowerCase()));
  }

  async function search(checkout: Checkout): Promise<Item[]> {
    const name = typed.trim();
    const named = NAMES_A_COMMIT.test(name) ? await commitAt(checkout.git, name) : undefined;
    if (named) return [itemFor(named, checkout)];
    const commits = await findCommits(checkout.git, words, MAX_RESULTS);
    const shown = words.length > 0 ? commits.filter(showsWords) : commits;
    return shown.map((commit) => itemFor(commit, checkout));
  }
  return inEachCheckout(search, 'No commit has those words in its message, or that hash.', job);
}
