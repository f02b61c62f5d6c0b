// Tells one tab's conversations apart, by their addresses and by their marks. A mark is a word that was sent in a
// conversation and that the page shows, such as a block's id. Some sites never change the address, so only marks tell.
//
// The hard case: the user sends a first message at `/new`, and the address becomes `/c/68f1`. Either the site has
// given this conversation its address, or the user has gone to an old one. Unless they have just clicked or pressed
// Back, we take it as given, on trial. If the marks leave the page during the trial, it was another conversation.
import type { ConversationKey } from '../../port-methods';

/** An address that arrives this soon after a click on a link or a button is where the user chose to go. */
const CLICK_MS = 1000;
/** How long a given address is on trial. */
const TRIAL_MS = 10_000;
/** How long after a click a page may take to put another conversation in this one's place. */
const SWAP_MS = 4000;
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
function couldBeGiven(from: string, to: string, replacesEntry: boolean): boolean {
  if (!namesConversation(to)) return false;
  return !namesConversation(from) || replacesEntry || parentOf(from) !== parentOf(to);
}

/** One object stands for one conversation, for as long as the tab keeps its page. */
export interface Conversation {
  id: string;
  address: string;
  /** Marks of the last message that the page has yet to show, best first. It may never show them. */
  awaitedMarks: string[];
  marks: string[];
  /** The user has sent something since they came here, so the site may give it an address. */
  awaitsAddress: boolean;
  /** 0 when its address is not on trial. */
  trialEndsAt: number;
  /** Where it was before the address that is on trial. */
  earlierAddress: string;
}

/** Of the given marks, those that the page shows now. */
type FindMarks = (marks: string[]) => string[];

function takeBackAddress(known: Conversation): void {
  known.address = known.earlierAddress;
  known.awaitsAddress = false;
  known.trialEndsAt = 0;
}

export class Conversations {
  private readonly known: Conversation[] = [];
  /** The one on screen. */
  current: Conversation;
  private clickedAt = -Infinity;
  /** The conversation whose marks the page showed at that click. If they then vanish, the click has swapped it. */
  private shownAtClick?: Conversation;
  /** These look like a conversation's own, as `chat/Xk3p9QaZ` does, but the page has shown several at each. */
  private readonly sharedAddresses = new Set<string>();

  constructor(
    address: string,
    private readonly findMarks: FindMarks,
  ) {
    this.current = this.start(address);
  }

  /** An address on trial counts while its conversation is on screen, since the user may reload at any moment. */
  keyOf(conversation = this.current): ConversationKey {
    const trialEndsAt = conversation === this.current ? 0 : conversation.trialEndsAt;
    const isOwn = this.ownsAddress({ ...conversation, trialEndsAt });
    return { id: conversation.id, address: isOwn ? conversation.address : undefined };
  }

  /** The user has done what may send a message. The address can change before we know that it did. */
  noteSending(): void {
    this.current.awaitsAddress = true;
    this.clickedAt = -Infinity;
  }

  noteSent(conversation: Conversation, marks: string[]): void {
    conversation.awaitedMarks = marks;
  }

  /** The user has clicked a control that may lead elsewhere. */
  noteClick(now: number): void {
    this.clickedAt = now;
    this.shownAtClick = this.isShown(this.current) ? this.current : undefined;
  }

  navigate(address: string, type: NavigationType | null, now: number): void {
    const from = this.current;
    if (address === from.address) return;
    this.shownAtClick = undefined;
    for (const one of this.known) {
      // Another conversation took this one's place during its trial, so the address was never its own.
      const hasFailedTrial = one !== from && one.trialEndsAt > 0;
      if (hasFailedTrial) takeBackAddress(one);
    }
    if (this.mayBeGiven(address, type, now)) {
      from.earlierAddress = from.address;
      from.address = address;
      from.trialEndsAt = now + TRIAL_MS;
      return;
    }
    from.awaitsAddress = false;
    from.trialEndsAt = 0;
    this.current =
      this.known.findLast((one) => one.address === address && this.ownsAddress(one)) ?? this.start(address);
  }

  /** Catches up with what the page shows. */
  review(now: number): void {
    const onScreen = this.current;
    if (onScreen.trialEndsAt < now) onScreen.trialEndsAt = 0;
    this.takeAwaitedMark(onScreen);
    const mayBeSwapped = this.shownAtClick === onScreen && now - this.clickedAt < SWAP_MS;
    // Those at this address that cannot be told apart by it.
    const rivals = (): Conversation[] =>
      this.known.filter((one) => one.address === onScreen.address && !this.ownsAddress(one));
    if ((rivals().length === 0 && !mayBeSwapped) || this.isShown(onScreen)) return;
    if (mayBeSwapped && !onScreen.trialEndsAt) this.sharedAddresses.add(onScreen.address);

    const doubtful = rivals();
    const shown = this.findMarks(doubtful.flatMap(({ marks }) => marks));
    const found = doubtful.findLast(({ marks }) => marks.some((mark) => shown.includes(mark)));
    const hasLeft = doubtful.includes(onScreen) && onScreen.marks.length > 0;
    this.current = found ?? (hasLeft ? this.start(onScreen.address) : onScreen);
  }

  private mayBeGiven(address: string, type: NavigationType | null, now: number): boolean {
    const from = this.current;
    // The click may have been on "Copy", just as the address came. With marks, the trial will tell.
    const canBeTried = from.marks.length > 0 && !namesConversation(from.address);
    const isUsersMove = type === 'traverse' || (now - this.clickedAt < CLICK_MS && !canBeTried);
    const isTaken = this.known.some((one) => one.address === address);
    return (
      from.awaitsAddress &&
      !isUsersMove &&
      !isTaken &&
      couldBeGiven(from.address, address, type === 'replace')
    );
  }

  private takeAwaitedMark(known: Conversation): void {
    const shown = this.findMarks(known.awaitedMarks);
    const mark = known.awaitedMarks.find((one) => shown.includes(one));
    if (!mark) return;
    known.marks.push(mark);
    known.awaitedMarks = [];
  }

  /** The latest mark is tried alone first. It is usually where it was last found, which spares reading the page. */
  private isShown({ marks }: Conversation): boolean {
    return this.findMarks(marks.slice(-1)).length > 0 || this.findMarks(marks.slice(0, -1)).length > 0;
  }

  private ownsAddress({ address, trialEndsAt }: Conversation): boolean {
    return namesConversation(address) && !trialEndsAt && !this.sharedAddresses.has(address);
  }

  private start(address: string): Conversation {
    const conversation = {
      // A page on plain HTTP has no `randomUUID`.
      id: crypto.getRandomValues(new Uint32Array(3)).join('-'),
      address,
      earlierAddress: address,
      awaitedMarks: [],
      marks: [],
      awaitsAddress: false,
      trialEndsAt: 0,
    };
    this.known.push(conversation);
    return conversation;
  }
}
