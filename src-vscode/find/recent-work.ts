// What has been worked on in a folder: its last commits, its uncommitted changes and its open files.
import type * as vscode from 'vscode';
import { historyOf } from '../../src-shared/find/history';
import type { Project } from '../../src-shared/find/rank-files';
import { within } from '../../src-shared/time';
import { gitProgram } from '../git/git-extension';
import { recentCommits, uncommittedFiles } from '../git/history';
import { parentsInRepository } from '../git/status';
import { Masker } from '../masker';
import { tabUris } from '../workspace/editors';
import { placeOf } from '../workspace/paths';

/** An answer from git is used again for this long, and after that while the next is on its way. */
const FRESH_MS = 5000;
/** A ranking does without what git has not told by then. */
const WAIT_MS = 300;

interface FromGit {
  history: Project['history'];
  changed: string[];
}

const NOTHING: FromGit = { history: new Map(), changed: [] };

async function askGit({ scheme, fsPath }: vscode.Uri): Promise<FromGit> {
  if (scheme !== 'file' || !parentsInRepository(fsPath)) return NOTHING;
  const git = { program: gitProgram(), directory: fsPath };
  const masker = new Masker();
  const [commits, changed] = await Promise.all([recentCommits(git), uncommittedFiles(git)]);
  return {
    history: historyOf(commits.map((one) => ({ ...one, subject: masker.text(one.subject) }))),
    changed,
  };
}

export class RecentWork {
  private known = NOTHING;
  private asked?: { at: number; version: unknown; answer: Promise<void>; isAwaited: boolean };

  constructor(private readonly folder: vscode.WorkspaceFolder) {}

  /** `version` changes when git's index does, and then the old answer is not good enough. */
  refresh(version: unknown): void {
    const isAwaited = !this.asked || this.asked.version !== version;
    if (!isAwaited && Date.now() - (this.asked?.at ?? 0) < FRESH_MS) return;
    const answer = askGit(this.folder.uri)
      .catch(() => NOTHING)
      .then((found) => {
        if (this.asked?.answer === answer) this.known = found;
      });
    this.asked = { at: Date.now(), version, answer, isAwaited };
  }

  async facts(): Promise<Omit<Project, 'index'>> {
    const { asked } = this;
    if (asked?.isAwaited) {
      await within(WAIT_MS, asked.answer);
      asked.isAwaited = false;
    }
    const inUse = new Map(this.known.changed.map((path) => [path, 'changed']));
    for (const place of tabUris().map(placeOf)) {
      if (place?.folder.index === this.folder.index && !inUse.has(place.path)) inUse.set(place.path, 'open');
    }
    return { history: this.known.history, inUse };
  }
}
