// Place: the user says where a refused edit or an unused block goes. Each row of the list is previewed as a diff.
import * as vscode from 'vscode';
import { BridgeError, isRefusal, type Refusal } from '../../../src-shared/errors';
import { showFailure, withoutIcons } from '../../notifications';
import { UNWATCHED } from '../../pace';
import { diffLines } from '../../text/line-diff';
import { joinLines } from '../../text/lines';
import { activeEditor, showsUserFile } from '../../workspace/editors';
import { absolutePath, originOf } from '../../workspace/paths';
import { likeliestPlaces, placeByHand, type Placed, type Selection } from '../plan/by-hand';
import type { LooseCode, PlannedFile, Project, ProjectFile } from '../plan/project';
import { textIn } from '../target/file-state';
import { RealProject } from '../target/plan-reply';
import { closeDocuments, documentFor } from './documents';
import { askForFile, askForPath } from './questions';
import type { Review } from './review';

interface Choice extends vscode.QuickPickItem {
  /** Absent while the file is still to be asked for. */
  placed?: Placed | Refusal;
  ask?: () => Promise<Placed | Refusal | undefined>;
}

const NO_CURSOR = { reason: 'Put the cursor where the code goes, and choose Place again.' };

/** A selection in `text`, moved to the same lines of `other`. Where those differ, it takes all that differ. */
function selectionIn(other: string, text: string, { start, end, isEmpty }: vscode.Selection): Selection {
  const changes = diffLines(text.split('\n'), other.split('\n'));
  function moved({ line, character }: vscode.Position, isEnd: boolean): Selection['start'] {
    const change = changes.findLast(({ from }) => from <= line);
    if (!change) return { line, character };
    if (line >= change.to) return { line: line + change.newTo - change.to, character };
    const isInside = line > change.from || character > 0;
    return { line: isEnd && isInside ? change.newTo : change.newFrom, character: 0 };
  }
  return { start: moved(start, isEmpty), end: moved(end, true) };
}

/** One use of Place. */
export class Placing {
  private readonly real: RealProject;
  /** It reads each file as the review shows it, so that the code joins the edits that are there. */
  private readonly project: Project;
  /** The text that was read of each file, by its id. */
  private readonly bases = new Map<string, string>();
  private previewed: vscode.Uri[] = [];

  constructor(
    private readonly review: Review,
    private readonly code: LooseCode,
  ) {
    this.real = new RealProject(review.origin, UNWATCHED);
    this.project = { ...this.real, read: (file) => this.read(file) };
  }

  /** Nothing if the user gives up. */
  async choose(): Promise<Placed | undefined> {
    const choice = await this.pick(await this.choices());
    const placed = choice?.placed ?? (await choice?.ask?.());
    if (placed && isRefusal(placed)) throw new Error(placed.reason);
    return placed;
  }

  /** The file with the code in it, if that may be written. */
  async vetted(placed: Placed): Promise<PlannedFile> {
    const { contents } = this.review;
    const base = this.bases.get(placed.file.id);
    const shown = contents.textOf(placed.file);
    if (shown !== undefined && shown !== base) {
      const message = `The review has other text for ${placed.file.path}. Place the code in that.`;
      throw new BridgeError('NOTHING_TO_GIVE', message);
    }
    const planned = contents.withPlaced(placed, base);
    const fault = await this.real.faultByHand(planned, contents.plan.files);
    if (fault) throw new Error(fault.reason);
    return planned;
  }

  private async read(file: ProjectFile): Promise<{ text: string } | Refusal> {
    const { contents } = this.review;
    const planned = contents.entryOf(file)?.planned;
    if (planned?.action === 'delete' && planned.status !== 'refused') {
      return { reason: `${file.path} is deleted by this reply. Choose another file.` };
    }
    const text = contents.textOf(file);
    const content = text === undefined ? await this.real.read(planned?.oldFile ?? file) : { text };
    if (!isRefusal(content)) this.bases.set(file.id, content.text);
    return content;
  }

  private async atCursor(): Promise<Placed | Refusal> {
    const editor = activeEditor(showsUserFile);
    if (!editor) return NO_CURSOR;
    const { document, selection } = editor;
    let file = this.review.entryAt(document.uri)?.planned.file;
    if (!file) {
      const located = await this.real.locate(absolutePath(originOf(document.uri).file), true);
      if (located.is === 'forbidden') return located;
      if (located.is !== 'present') return NO_CURSOR;
      file = located.file;
    }
    const content = await this.read(file);
    if (isRefusal(content)) return content;
    return placeByHand(this.code, file, selectionIn(content.text, textIn(document), selection), this.project);
  }

  private async inNewFile(): Promise<Placed | Refusal | undefined> {
    const { origin, contents } = this.review;
    const owner = contents.ownerOf(this.code)?.planned;
    const path = owner?.before === undefined ? owner?.file?.path : undefined;
    const file = await askForPath('Place the code in a new file', origin, 'absent', path);
    if (!file) return undefined;
    // The reply may create that file too. This code does not build on its text.
    this.bases.delete(file.id);
    return placeByHand(this.code, file, 'new file', this.project);
  }

  private async choices(): Promise<Choice[]> {
    const { code, project } = this;
    const { origin } = this.review;
    const replaceAll = async (file?: ProjectFile): Promise<Placed | Refusal | undefined> =>
      file && placeByHand(code, file, 'whole file', project);
    const cursor = await this.atCursor();
    const candidates = code.files.length > 0 || isRefusal(cursor) ? code.files : [cursor.file];
    const whole = code.files.length === 1 ? await replaceAll(code.files[0]) : undefined;
    const isWholeKnown = whole !== undefined && !isRefusal(whole);
    const likeliest = (await likeliestPlaces(code, project)).map((placed) => ({
      label: withoutIcons(placed.label),
      description: withoutIcons(placed.file.path),
      detail: withoutIcons(placed.detail),
      placed,
    }));
    return [
      ...likeliest,
      {
        label: 'Replace the whole file',
        description: isWholeKnown ? withoutIcons(whole.file.path) : 'You choose which',
        placed: isWholeKnown ? whole : undefined,
        ask: async () =>
          replaceAll(await askForFile({ title: 'Replace which file?', candidates }, origin, 'present')),
      },
      {
        label: 'At my cursor or selection',
        description: withoutIcons(
          isRefusal(cursor) ? cursor.reason : `${cursor.file.path}:${cursor.line + 1}`,
        ),
        placed: cursor,
      },
      { label: 'A new file', ask: () => this.inNewFile() },
    ];
  }

  private async pick(choices: Choice[]): Promise<Choice | undefined> {
    let wanted: unknown;
    let previews = Promise.resolve();
    const choice = await vscode.window.showQuickPick(choices, {
      title: `Place “${this.code.start}”`,
      placeHolder: this.code.reason ?? 'Where does this code go?',
      matchOnDescription: true,
      matchOnDetail: true,
      // The user may click in the preview, and an editor that is still opening may take the focus.
      ignoreFocusOut: true,
      onDidSelectItem: (active: Choice) => {
        wanted = active;
        previews = previews
          .then(() => (wanted === active ? this.preview(active) : undefined))
          .catch(showFailure);
      },
    });
    wanted = undefined;
    await previews;
    await closeDocuments(this.previewed);
    return choice;
  }

  /** A row with no place yet shows the code by itself. */
  private async preview(choice: Choice): Promise<void> {
    const placed = choice.placed && !isRefusal(choice.placed) ? choice.placed : undefined;
    const { file, after = joinLines(this.code.lines, true), line = 0 } = placed ?? {};
    const side = { path: file?.path ?? 'code', file, revision: 'preview' } as const;
    const earlier = this.previewed;
    this.previewed = [(file && this.bases.get(file.id)) ?? '', after].map((text) =>
      documentFor({ ...side, text }),
    );
    // As a preview tab in VS Code's sense, it would close the user's own.
    const options = { preview: false, preserveFocus: true, selection: new vscode.Range(line, 0, line, 0) };
    await vscode.commands.executeCommand('vscode.diff', ...this.previewed, `Preview: ${side.path}`, options);
    await closeDocuments(earlier);
  }
}
