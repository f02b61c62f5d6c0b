import { currentSite, visibleMatches } from '../tab/site';

export interface Reply {
  text: string;
  /** The text of each span of inline code. Blocks of code are not among them. */
  inlineCode: string[];
}

/** The model's latest reply. `undefined` when there is none, or the site's selector for replies is stale. */
export function readLastReply(composer: HTMLElement): Reply | undefined {
  const element = visibleMatches(currentSite()?.replies).findLast((reply) => !reply.contains(composer));
  if (!element) return undefined;
  const inlineCode = [...element.querySelectorAll(':not(pre) > code')].map(({ textContent }) => textContent);
  return { text: element.innerText, inlineCode };
}
