import * as vscode from 'vscode';
import { encodingWarning, reportGroups, summarize, type Report } from '../../src-shared/block/report';
import { BridgeError } from '../../src-shared/errors';
import type { Block } from '../../src-shared/protocol';
import { LIVE_KINDS, type Source } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { activeUri } from '../bridge/describe';
import { diskAt } from '../files/virtual-disk';
import { blockOf } from '../sources/block-of';
import { command } from './command';

/** The explorer passes the clicked URI and then the whole selection; a tab passes its own; the palette, nothing. */
export async function chosenSources(clicked: unknown, selected: unknown): Promise<Source[]> {
  const given: unknown[] = Array.isArray(selected) && selected.length ? selected : [clicked ?? activeUri()];
  const uris = given.filter((uri) => uri instanceof vscode.Uri);
  if (!uris.length)
    throw new BridgeError('NOTHING_TO_GIVE', 'Open a file, or right-click one in the Explorer.');
  return Promise.all(
    uris.map(async (uri): Promise<Source> => {
      try {
        return {
          kind: (await diskAt(uri).stat('')).kind === 'folder' ? 'folder' : 'file',
          uri: uri.toString(),
        };
      } catch {
        return { kind: 'file', uri: uri.toString() };
      }
    }),
  );
}

/** One unreadable file among several is reported and does not cost the others. */
export async function gather(sources: Source[]): Promise<Block[]> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Context Bridge',
    cancellable: true,
  };
  const controller = new AbortController();
  const blocks: Block[] = [];
  const failures: Error[] = [];
  let shown: Promise<vscode.Progress<{ message: string }>> | undefined;
  // Only work that is slow enough to report progress gets a notification.
  const progress = (message: string): void => {
    shown ??= new Promise((resolve) => {
      void vscode.window.withProgress(options, (reporter, token) => {
        token.onCancellationRequested(() => controller.abort(new BridgeError('CANCELLED', 'Cancelled.')));
        resolve(reporter);
        return work;
      });
    });
    void shown.then((reporter) => reporter.report({ message }));
  };
  const work = (async (): Promise<void> => {
    for (const source of sources) {
      await blockOf(source, { signal: controller.signal, progress }).then(
        (block) => blocks.push(block),
        (error: Error) => failures.push(error),
      );
    }
  })();
  await work;
  controller.signal.throwIfAborted();
  const [failure] = failures;
  if (failure && !blocks.length) throw failure;
  if (failure)
    void vscode.window.showWarningMessage(`Left out: ${failures.map(({ message }) => message).join(' ')}`);
  return blocks;
}

export function reportOf(blocks: Block[]): Report {
  return {
    tokens: blocks.reduce((sum, block) => sum + block.tokens, 0),
    files: blocks.reduce((sum, block) => sum + block.files, 0),
    largest: blocks
      .flatMap((block) => block.largest)
      .sort((a, b) => b.tokens - a.tokens)
      .slice(0, 5),
    leftOut: blocks.flatMap((block) => block.leftOut),
    masked: blocks.flatMap((block) => block.masked),
    guessed: blocks.flatMap((block) => block.guessed),
  };
}

export const titleOf = (blocks: Block[]): string =>
  blocks.length === 1 && blocks[0] ? blocks[0].metadata.label : count(blocks.length, 'block');

async function tell(message: string, report: Report): Promise<void> {
  const groups = reportGroups(report);
  if (!(await vscode.window.showInformationMessage(message, ...(groups.length ? ['Details'] : [])))) return;
  const rows = groups.flatMap(({ title, rows }) => [
    { label: title, kind: vscode.QuickPickItemKind.Separator },
    ...rows.map(({ path, detail }) => ({ label: path, description: detail })),
  ]);
  await vscode.window.showQuickPick(rows, { title: summarize(report), matchOnDescription: true });
}

/** `why` says what went wrong when the clipboard is the fallback. */
export async function copyBlocks(blocks: Block[], why?: string): Promise<void> {
  await vscode.env.clipboard.writeText(blocks.map(({ text }) => text).join('\n'));
  const report = reportOf(blocks);
  const copied = `Copied ${titleOf(blocks)} to the clipboard: ${summarize(report)}.`;
  void tell([why, copied, encodingWarning(report)].filter(Boolean).join(' '), report);
}

export function registerCopyCommands(): vscode.Disposable {
  return vscode.Disposable.from(
    command('copyAsContext', async (clicked, selected) =>
      copyBlocks(await gather(await chosenSources(clicked, selected))),
    ),
    ...LIVE_KINDS.map((kind) =>
      command(`copy${kind.replace(/./, (first) => first.toUpperCase())}`, async () =>
        copyBlocks(await gather([{ kind }])),
      ),
    ),
  );
}
