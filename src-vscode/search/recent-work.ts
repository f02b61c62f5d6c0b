// What has been worked on in a folder: its last commits, its uncommitted changes and its open files.
import fs from 'node:fs';
import type * as vscode from 'vscode';
import { within } from '../../src-shared/time';
import { gitProgram } from '../git/git-extension';
import { recentCommits, uncommittedFiles } from '../git/history';
import { isInRepository } from '../git/repository-top';
import type { Git } from '../git/run';
import { locate } from '../git/status';
import { Masker } from '../secrets/masker';
import { tabUris } from '../workspace/editors';
import { placeOf } from '../workspace/paths';
import { historyOf } from './find/history';
import type { Project } from './find/rank-files';

/** An answer from git is used again for this long, and after that while the next is on its way. */
const FRESH_MS = 5000;
/** A ranking does without what git has not told by then. */
const WAIT_MS = 300;
const LOCATE_MS = 2000;

interface FromGit {
  history: Project['history'];
  changed: string[];
}

const NOTHING: FromGit = { history: new Map(), changed: [] };

async function askGit(git: Git): Promise<FromGit> {
  const masker = new Masker();
  const [commits, changed] = await Promise.all([recentCommits(git), uncommittedFiles(git)]);
  return {
    history: historyOf(commits.map((one) => ({ ...one, subject: masker.text(one.subject) }))),
    changed,
  };
}

/** Git writes one of these at each commit, checkout and reset. */
const SIGNS_OF_A_MOVE = ['HEAD', 'index', 'logs/HEAD'];

function stampIn(gitFolder: string): string {
  const stats = SIGNS_OF_A_MOVE.map((name) => fs.statSync(`${gitFolder}/${name}`, { throwIfNoEntry: false }));
  return stats.map((one) => `${one?.ino} ${one?.mtimeMs}`).join();
}

export class RecentWork {
  private known = NOTHING;
  private gitFolder?: string;
  private asked?: { at: number; stamp: string; answer: Promise<void>; isAwaited: boolean };

  constructor(private readonly folder: vscode.WorkspaceFolder) {}

  /** True when git has moved since the last call. What it said before is then dropped. */
  async refresh(): Promise<boolean> {
    const { scheme, fsPath } = this.folder.uri;
    if (scheme !== 'file' || !isInRepository(fsPath)) return false;
    const git = { program: gitProgram(), directory: fsPath };
    if (this.gitFolder === undefined) {
      // A git that fails is not waited for again.
      this.gitFolder = (await within(LOCATE_MS, locate(git)))?.gitFolder ?? '';
    }
    const stamp = this.gitFolder && stampIn(this.gitFolder);
    const hasMoved = this.asked?.stamp !== stamp;
    if (!hasMoved && Date.now() - (this.asked?.at ?? 0) < FRESH_MS) return false;
    if (hasMoved) this.known = NOTHING;
    const answer = askGit(git)
      .catch(() => NOTHING)
      .then((found) => {
        if (this.asked?.answer === answer) this.known = found;
      });
    this.asked = { at: Date.now(), stamp, answer, isAwaited: hasMoved };
    return hasMoved;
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
