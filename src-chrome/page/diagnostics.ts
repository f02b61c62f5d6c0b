// What works on this page, in plain words for the popup. It only looks, and every word is ours: a user pastes these
// lines into a bug report, so none may come from the page.
import { count } from '../../src-shared/text';
import { targetsForFiles } from '../composers/attach';
import type { Composer } from '../composers/composer';
import type { TabDiagnostics } from '../port-methods';
import { FENCED_CODE } from './reply/mentions';
import { glanceAtReply } from './reply/watch-reply';
import { currentComposer, currentSite } from './tab/site';
import { lastErrorCode } from './tab/worker-port';

const NO_TEXT_BOX = 'Text box: none found. Click in the chat’s text box, then open this again.';

const textBoxLine = (composer: Composer): string =>
  `Text box: found (${composer.engine}). A block is ${composer.markdown?.writtenAs() ?? 'typed as plain text'}.`;

function replyLine({ element }: Composer): string {
  const reply = glanceAtReply(element);
  if (reply?.isStreaming && !reply.markdown) return 'Last reply: still being written.';
  if (!reply?.markdown && !reply?.hasUnreadPanel)
    return 'Last reply: none found. If there is one, use Apply Reply from Clipboard in VS Code.';
  const sentences = [
    `Last reply: read, with ${count(reply.markdown.match(FENCED_CODE)?.length ?? 0, 'code block')}.`,
    reply.isStreaming && 'It is still being written.',
    reply.lacksLines && 'The page draws only part of its code; applying tries to get the rest.',
    reply.hasUnreadPanel && 'It has a canvas or an artifact, which is read only while its code is open.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Goes by what the page has. To be sure, we would have to attach a file. */
function filesLine({ element }: Composer): string {
  const { input, zone } = targetsForFiles(element, currentSite() ?? {});
  if (input) return 'Files: can be attached, through the page’s file input.';
  if (zone) return 'Files: can be attached, through the page’s drop zone.';
  return 'Files: no known file input or drop zone. Attaching tries a paste, then a drop.';
}

export function diagnostics(): TabDiagnostics {
  const composer = currentComposer();
  const checks = composer ? [textBoxLine(composer), replyLine(composer), filesLine(composer)] : [NO_TEXT_BOX];
  return { checks, engine: composer?.engine, lastError: lastErrorCode() };
}
