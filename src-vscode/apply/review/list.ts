// The review's list in the side bar. Its texts are plain strings, in which VS Code finds no Markdown and no icons.
import * as vscode from 'vscode';
import { withoutLinks } from '../../notifications';
import { usesTrash, waitUntil } from '../write/real-world';
import type { Contents, Entry } from './contents';
import { rowsOf, type Row } from './rows';

const REVEAL_ATTEMPTS = 5;
const REVEAL_MS = 200;
const REDRAW_MS = 2000;

const icon = (name: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));

const ICONS: Record<Row['kind'], vscode.ThemeIcon> = {
  ready: icon('check', 'charts.green'),
  suggested: icon('lightbulb', 'list.warningForeground'),
  refused: icon('error', 'list.errorForeground'),
  unchanged: icon('check-all', 'disabledForeground'),
  loose: icon('code'),
  command: icon('terminal'),
  caution: icon('warning', 'list.warningForeground'),
  remark: icon('blank'),
};

/** The manifest gives a row its buttons by these words. */
function actionsOf({ kind, entry, code }: Row): string {
  if (kind === 'caution' || kind === 'remark' || kind === 'command') return '';
  const canTell = kind !== 'ready' && kind !== 'unchanged';
  return [entry && 'accept', code && 'place', canTell && 'tell'].filter(Boolean).join(' ');
}

/** For Enter and a click. It is not given its row, since VS Code drops such arguments while it draws the list anew. */
const OPEN_ROW: vscode.Command = { command: 'ctxbridge.openRow', title: '' };

function itemOf(row: Row): vscode.TreeItem {
  const { id, kind, label, description, tooltip, children, code, command, entry } = row;
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  return {
    // A row that gains rows below it would stay collapsed under its old id.
    id: `${id} ${children.length}`,
    label,
    description,
    tooltip,
    iconPath: ICONS[kind],
    contextValue: actionsOf(row),
    collapsibleState: children.length > 0 ? Expanded : None,
    command: (code ?? command ?? entry) ? OPEN_ROW : undefined,
    accessibilityInformation: { label: `${label} ${description}`.trim() },
  };
}

export class ReviewList implements vscode.Disposable {
  private rows: Row[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<Row>('ctxbridge.review', {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getChildren: (row) => row?.children ?? this.rows,
      getTreeItem: itemOf,
      // Only rows at the top are revealed.
      getParent: () => undefined,
    },
  });

  draw(contents: Contents | undefined): void {
    const hidesSpace = vscode.workspace.getConfiguration('diffEditor').get('ignoreTrimWhitespace', true);
    this.rows = contents ? rowsOf(contents, { hidesSpace, usesTrash: usesTrash() }) : [];
    this.view.message = contents?.note && withoutLinks(contents.note);
    this.changed.fire(undefined);
  }

  /** While the list is drawn anew, VS Code reports no selection. */
  async selectedRow(): Promise<Row | undefined> {
    await waitUntil(() => this.view.selection.length > 0, REDRAW_MS);
    return this.view.selection[0];
  }

  /** Brings the list into view, with the row of `selected` marked. */
  async reveal(selected: Entry | undefined, focus: boolean): Promise<void> {
    const own = selected && this.rows.find(({ entry }) => entry === selected);
    const row = own ?? this.rows.find(({ code, command }) => focus && (code ?? command)) ?? this.rows[0];
    if (!row) return;
    const select = row === own || focus;
    // While the list comes into view VS Code may still have its old rows, and then it misses this one.
    const mayMiss = select && !this.view.visible;
    for (let attempt = 0; attempt < REVEAL_ATTEMPTS; attempt++) {
      await this.view.reveal(row, { select, focus }).then(undefined, () => undefined);
      if (!mayMiss || (await waitUntil(() => this.view.selection.includes(row), REVEAL_MS))) return;
    }
  }

  dispose(): void {
    this.view.dispose();
  }
}
