// What a page's address says about its conversation.

/** Matches `chatId`, `conversation` and `c`, and not `model` or `utm_source`. */
const ID_PARAMETER = /^(c|id|.*[_-]id|(chat|conv|conversation|session|thread)(id)?)$/i;
/** A step that conversations stand under, as in `/c/first`. */
const COLLECTION = /^(c|chats?|conversations?|sessions?|threads?)$/;
/** A shorter step with no digit is a word, such as `playground`. */
const MIN_ID_CHARS = 16;

/** The steps that can tell conversations apart: `/?model=x#/chat/7` gives `chat/7`, and `/app?id=7` gives `app/c/7`. */
export function addressOf({ pathname, search, hash }: Pick<URL, 'pathname' | 'search' | 'hash'>): string {
  // A hash with no slash is a place in the page.
  const [route = '', routeSearch] = hash.includes('/') ? hash.slice(1).split('?') : [];
  const parameters = [...new URLSearchParams(search), ...new URLSearchParams(routeSearch)];
  const ids = parameters.filter(([name]) => ID_PARAMETER.test(name)).map(([, value]) => `c/${value}`);
  return [pathname, route, ...ids].join('/').split('/').filter(Boolean).join('/');
}

/** True of `c/68f1` and `chat/first`. False of `app` and `c/new`, where any number of conversations may show. */
export function namesConversation(address: string): boolean {
  const [last = '', parent = ''] = address.split('/').reverse();
  if (/^new([_-]?\w+)?$|\.html?$/.test(last)) return false;
  return /\d/.test(last) || last.length >= MIN_ID_CHARS || COLLECTION.test(parent);
}

const parentOf = (address: string): string => address.slice(0, address.lastIndexOf('/') + 1);

/** Whether a chat that began at `from` could be given `to`. From `c/1` to `c/2` is a move to another one. */
export function couldBeGiven(from: string, to: string, replacesEntry: boolean): boolean {
  if (!namesConversation(to)) return false;
  return !namesConversation(from) || replacesEntry || parentOf(from) !== parentOf(to);
}
