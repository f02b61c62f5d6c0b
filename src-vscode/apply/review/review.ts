// One reply under review: its files, and the diff editor that shows them. Both sides are read-only copies.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { REVIEW_SCHEME, type ReviewSide } from '../../workspace/paths';
import type { Plan, PlannedFile, ProjectFile } from '../plan/project';
import { uriOf } from '../target/plan-reply';
import { newAppliedReply, usesTrash } from '../write/workspace';
import { closeTabs, isActive, openChanges, tabsTitled, type Sides } from './changes-tab';
import { summaryOf } from './summary';

export const TITLE_START = 'Proposed Edits #';

interface Shown {
  text: string;
  planned?: PlannedFile;
}

export class Review {
  readonly applied = newAppliedReply();
  private readonly title: string;
  /** By the query of each document's URI. */
  private readonly shown = new Map<string, Shown>();
  private plan: Plan;

  /** `number` tells its tab from that of an earlier review, which Reopen Closed Editor can bring back. */
  constructor(
    readonly reply: string,
    plan: Plan,
    number: number,
  ) {
    this.plan = plan;
    this.title = TITLE_START + String(number);
  }

  get files(): PlannedFile[] {
    return this.plan.files;
  }

  get ready(): PlannedFile[] {
    return this.files.filter(({ status }) => status === 'ready');
  }

  get hasRefusals(): boolean {
    return this.files.some(({ status }) => status === 'refused');
  }

  get isOpen(): boolean {
    return tabsTitled(this.title).length > 0;
  }

  get isActive(): boolean {
    return isActive(this.title);
  }

  shownAt({ scheme, query }: vscode.Uri): Shown | undefined {
    return scheme === REVIEW_SCHEME ? this.shown.get(query) : undefined;
  }

  /** Takes a file out of the review, or puts its refusal in its place. */
  settle(planned: PlannedFile, refusal?: PlannedFile): void {
    const files = this.files.flatMap((file) => (file === planned ? (refusal ?? []) : file));
    this.plan = { ...this.plan, files };
  }

  /** An open diff editor can be neither changed nor revealed, so it is opened anew. */
  async show(): Promise<void> {
    await this.close();
    this.shown.clear();
    const files = this.ready.map((planned) => this.sidesOf(planned));
    const hidesSpace = vscode.workspace.getConfiguration('diffEditor').get('ignoreTrimWhitespace', true);
    const summary = summaryOf(this.plan, { hidesSpace, usesTrash: usesTrash() });
    if (summary) {
      const uri = this.documentFor('Read this first', { text: summary });
      files.unshift([uri, undefined, uri]);
    }
    await openChanges(this.title, files);
    // As a preview, it would be replaced by the next file that the user looks at.
    if (this.isActive) await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  close(): Promise<void> {
    return closeTabs(tabsTitled(this.title));
  }

  private sidesOf(planned: PlannedFile): Sides {
    const { action, path, from = path, file, oldFile = file, before = '', after = before } = planned;
    const old = this.documentFor(from, { text: before, planned }, oldFile, 'before the proposed edits');
    const next = this.documentFor(path, { text: after, planned }, file, 'proposed');
    return [next, action === 'create' ? undefined : old, action === 'delete' ? undefined : next];
  }

  /** VS Code caches a document by its URI, so each text gets its own. */
  private documentFor(path: string, shown: Shown, file?: ProjectFile, revision?: string): vscode.Uri {
    const side: ReviewSide = { id: randomUUID(), file: file && uriOf(file).toString(), revision };
    const query = JSON.stringify(side);
    this.shown.set(query, shown);
    return vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `/${path}`, query });
  }
}
