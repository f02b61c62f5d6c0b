import { boxOf, isWithin, rootOf } from '../../composers/page-tree';
import type { Reply } from '../../port-methods';
import { currentSite } from '../tab/site';
import { lastMessage, partsAfter, regionsAbove } from './find-reply';
import { isShown } from './page-parts';
import { readParts } from './read-parts';
import { isStreaming } from './streaming';
import { joined } from './to-markdown';
import { lastUserMessage } from './user-message';

function hintedReply(composer: HTMLElement): HTMLElement | undefined {
  const hint = currentSite()?.replies;
  const matches = hint ? [...rootOf(composer).querySelectorAll<HTMLElement>(hint)] : [];
  const isReply = (match: HTMLElement): boolean => isShown(match) && !isWithin(composer, match);
  const first = matches.find(isReply);
  const last = matches.findLast(isReply);
  // A reversed column has its newest message first.
  return first && last && boxOf(first).top > boxOf(last).top ? first : last;
}

const isAbove = (one: HTMLElement, other: HTMLElement): boolean =>
  boxOf(one).top < boxOf(other).top && !isWithin(other, one);

/** The model's latest reply, or `undefined` when the page shows no conversation. */
export function readLastReply(composer: HTMLElement): Reply | undefined {
  const regions = regionsAbove(composer);
  const question = lastUserMessage(regions, composer);
  const hinted = hintedReply(composer);

  function replyIn(parts: HTMLElement[]): Reply {
    const { passages, hasGap } = readParts(parts, composer);
    const latest = question && !parts.length ? [question] : parts;
    return {
      markdown: joined(passages),
      isStreaming: isStreaming(latest, composer),
      lacksLines: hasGap,
    };
  }

  // A hint is stale too when it finds only what stands above the user's last message, or nothing to read.
  if (hinted && !(question && isAbove(hinted, question))) {
    const reply = replyIn([hinted]);
    if (reply.markdown || !question) return reply;
  }
  const parts = question ? partsAfter(question, composer) : lastMessage(regions, composer);
  return parts && replyIn(parts);
}
