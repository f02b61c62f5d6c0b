// What the commands share: the way from what the user clicked to Sources and their blocks.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Block } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { withoutLinks } from '../notifications';
import { Job } from '../pace';
import { blockOf } from '../sources/block-of';
import type { ChunkedText } from '../text/chunked-text';
import { activeFile, tabUris } from '../workspace/editors';
import { identityOf } from '../workspace/item-of';
import { diskAt, relativePath } from '../workspace/paths';
import { withoutRepeats } from './repeats';

/** By the name after `ctxbridge.`. One runs only in a trusted workspace, and what it throws is shown to the user. */
export type Commands = Record<string, (...args: unknown[]) => unknown>;

async function sourceOf(uri: vscode.Uri): Promise<Source> {
  try {
    const { kind } = await diskAt(uri).stat('');
    if (kind === 'folder') return { kind: 'folder', uri: uri.toString() };
  } catch {
    // An untitled file is on no disk. Any other is explained when it is read.
  }
  return { kind: 'file', uri: uri.toString() };
}

/** The Explorer passes the clicked URI and then the whole selection; a tab passes its own; the palette, nothing. */
export async function chosenSources(clicked: unknown, selected: unknown): Promise<Source[]> {
  const hasSelection = Array.isArray(selected) && selected.length > 0;
  const given: unknown[] = hasSelection ? selected : [clicked ?? activeFile()];
  const uris = given.filter((uri) => uri instanceof vscode.Uri);
  if (uris.length === 0) {
    throw new BridgeError('NOTHING_TO_GIVE', 'Open a file, or right-click one in the Explorer.');
  }
  return Promise.all(uris.map(sourceOf));
}

/** No API tells which tabs are selected, so the user ticks them in a list of the open ones. */
export async function chooseTabs(title: string, clicked: unknown): Promise<Source[]> {
  const first = clicked instanceof vscode.Uri ? clicked : activeFile();
  const rows = tabUris().map((uri) => {
    const source: Source = { kind: 'file', uri: uri.toString() };
    const picked = source.uri === first?.toString();
    return { label: identityOf(source).label, description: relativePath(uri), picked, source };
  });
  const ticked = await vscode.window.showQuickPick(rows, {
    title,
    placeHolder: 'Tick the tabs. VS Code does not tell extensions which are selected.',
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!ticked?.length) throw new BridgeError('CANCELLED', 'No tab was ticked.');
  return ticked.map(({ source }) => source);
}

/** Runs `work` with a notification that can cancel it. That shows only once the work is slow enough to report. */
async function withProgressIfSlow<Result>(work: (job: Job) => Promise<Result>): Promise<Result> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Context Bridge',
    cancellable: true,
  };
  const controller = new AbortController();
  let notification: Promise<vscode.Progress<{ message: string }>> | undefined;

  function openNotification(): Promise<vscode.Progress<{ message: string }>> {
    return new Promise((onOpen) => {
      void vscode.window.withProgress(options, (reporter, token) => {
        token.onCancellationRequested(() => controller.abort(new BridgeError('CANCELLED', 'Cancelled.')));
        onOpen(reporter);
        return working;
      });
    });
  }

  function progress(message: string): void {
    notification ??= openNotification();
    void notification.then((reporter) => reporter.report({ message }));
  }

  const working = work(new Job({ signal: controller.signal, progress }));
  const result = await working;
  controller.signal.throwIfAborted();
  return result;
}

/** One unreadable file among several is reported and does not cost the others. */
export async function blocksOf(sources: Source[], masking?: 'unmasked'): Promise<Block<ChunkedText>[]> {
  const blocks: Block<ChunkedText>[] = [];
  const failures: Error[] = [];
  await withProgressIfSlow(async (job) => {
    for (const source of sources) {
      try {
        blocks.push(await blockOf(source, job, masking));
      } catch (error) {
        failures.push(error as Error);
      }
    }
  });
  const [firstFailure] = failures;
  if (firstFailure) {
    if (blocks.length === 0) throw firstFailure;
    const reasons = failures.map(({ message }) => message).join(' ');
    void vscode.window.showWarningMessage(withoutLinks(`Left out: ${reasons}`));
  }
  return withoutRepeats(blocks);
}
