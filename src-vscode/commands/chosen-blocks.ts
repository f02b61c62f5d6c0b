// The blocks of what the user chose in VS Code, for the commands that copy or send them.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Block } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { Job } from '../pace';
import { blockOf } from '../sources/block-of';
import type { ChunkedText } from '../text/chunked-text';
import { withoutRepeats } from './repeats';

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
    void vscode.window.showWarningMessage(`Left out: ${failures.map(({ message }) => message).join(' ')}`);
  }
  return withoutRepeats(blocks);
}
