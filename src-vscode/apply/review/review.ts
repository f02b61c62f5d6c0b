// One reply under review, and its one tab: VS Code's diff editor for several files. The ready files share that tab.
// Any other file has it alone, so that it cannot be accepted while it is scrolled out of view.
import * as vscode from 'vscode';
import { escapeControls } from '../../../src-shared/block/format';
import { noteReview } from '../../changes/replies';
import type { ProposedCommand } from '../../run/terminal';
import { allTabs } from '../../workspace/editors';
import { REVIEW_TITLE } from '../../workspace/paths';
import type { Origin } from '../target/origin';
import { waitUntil } from '../write/real-world';
import { asShown, type Contents, type Entry } from './contents';
import { closeDocuments, documentFor, entryShownAt, isReviewTab } from './documents';
import type { Written } from './undo';

const OPEN_MS = 5000;

export const reviewTabs = (): vscode.Tab[] => allTabs().filter(isReviewTab);

let reviewCount = 0;

export class Review {
  isOpen = true;
  /** The number tells its tab from that of an earlier review, which Reopen Closed Editor can bring back. */
  private readonly title = REVIEW_TITLE + String(++reviewCount);
  /** The files in the tab. */
  shown: Entry[] = [];
  private documents: vscode.Uri[] = [];

  constructor(
    readonly reply: string,
    readonly origin: Origin,
    readonly contents: Contents,
    readonly written: Written,
  ) {}

  /** VS Code adds the number of files: `Proposed Edits #1 (3 files)`, which is not `Proposed Edits #12`. */
  private get tabs(): vscode.Tab[] {
    return reviewTabs().filter(({ label }) => new RegExp(`^${this.title}(?!\\d)`).test(label));
  }

  get isActive(): boolean {
    return this.tabs.some((tab) => tab.isActive && tab.group.isActive);
  }

  /** One of the reply's commands, with where it runs and where its output goes. */
  proposal(command: string): ProposedCommand {
    return { command, folder: this.contents.firstUri, conversation: this.origin.conversation };
  }

  /** The suggested or refused file that has the tab to itself. */
  get alone(): Entry | undefined {
    return this.shown.find(({ planned }) => planned.status !== 'ready');
  }

  /** What the user is to do about that file. */
  get nextStep(): string {
    if (!this.alone) return '';
    const { path, status } = this.alone.planned;
    const state = status === 'suggested' ? 'is a suggestion' : 'lacks its refused edits';
    return `${path} ${state}: read it, and choose Accept One File or Skip.`;
  }

  isOnScreen(entry: Entry): boolean {
    const drawn = vscode.window.visibleTextEditors.map(({ document }) => this.entryAt(document.uri));
    return this.alone === entry && drawn.includes(entry) && this.isActive;
  }

  /** The file of which `uri` is either side. */
  entryAt(uri: vscode.Uri): Entry | undefined {
    return this.shown.find((entry) => entry === entryShownAt(uri));
  }

  /** A ready file is shown above the other ready ones. */
  async show(entry: Entry): Promise<void> {
    if (this.shown[0] === entry && this.isActive) {
      return vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
    }
    const { status, path } = entry.planned;
    const others = status === 'ready' ? this.contents.ready.filter((other) => other !== entry) : [];
    const title = status === 'ready' ? this.title : `${this.title}: ${escapeControls(path)}`;
    // An open diff editor can be neither changed nor revealed, so it is opened anew.
    await this.closeTab();
    this.shown = [entry, ...others];
    const resources = this.shown.map((one) => this.diffOf(one));
    await vscode.commands.executeCommand('vscode.changes', title, resources);
    await waitUntil(() => this.tabs.length > 0, OPEN_MS);
    // As a preview, it would be replaced by the next file that the user looks at.
    if (this.isActive) await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  /** Goes on to the next file that is shown alone, or else to the ready ones. With neither, only the list is left. */
  async showNext(readyFirst: boolean): Promise<void> {
    await this.closeTab();
    const { offered, ready, isDone } = this.contents;
    const alone = offered.find(({ planned, isSkipped }) => planned.status !== 'ready' && !isSkipped);
    const next = readyFirst ? (ready[0] ?? alone) : (alone ?? ready[0]);
    if (next) await this.show(next);
    if (isDone) await this.end();
  }

  /** Closing the tab discards the review, unless the list holds more than the tab did, or work of the user's. */
  async followTab(): Promise<void> {
    if (this.shown.length === 0 || this.tabs.length > 0) return;
    const { shown, contents } = this;
    const isOnlyListed = (entry: Entry): boolean =>
      entry.planned.status !== 'unchanged' && !shown.includes(entry);
    const holdsMore = contents.isEdited || contents.loose.length > 0 || contents.entries.some(isOnlyListed);
    await (holdsMore ? this.closeTab() : this.end());
  }

  async end(): Promise<void> {
    if (this.isOpen) noteReview(this, { isOpen: false });
    this.isOpen = false;
    await this.closeTab();
  }

  async closeTab(): Promise<void> {
    this.shown = [];
    await closeDocuments(this.documents.splice(0));
    await vscode.window.tabGroups.close(this.tabs);
  }

  /** As `vscode.changes` takes it: the document that names the file, the left side and the right. */
  private diffOf(entry: Entry): (vscode.Uri | undefined)[] {
    const { action, path, from = path, file, oldFile = file, before = '', after = before } = asShown(entry);
    const revision = 'before the proposed edits';
    const old = documentFor({ entry, path: from, file: oldFile, revision, text: before });
    const next = documentFor({ entry, path, file, revision: 'proposed', text: after });
    this.documents.push(old, next);
    return [next, action === 'create' ? undefined : old, action === 'delete' ? undefined : next];
  }
}
