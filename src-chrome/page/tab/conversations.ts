// Tells conversations apart. Many sites give each an address, though only after its first message. Others never
// change theirs, and then a conversation is known by its marks: words that were sent in it, and that the page shows.

import { couldBeGiven, namesConversation } from './address';

/** An address that arrives this soon after a click on a link or a button is where the user chose to go. */
const CLICK_MS = 1000;
/** For this long, an address that seemed to be given is believed only while the page shows the marks. */
const TRIAL_MS = 10_000;

/** One object stands for one conversation, for as long as the tab keeps its page. */
export interface Conversation {
  address: string;
}

interface Known extends Conversation {
  /** Marks of the last message that the page has yet to show, best first. It may never show them. */
  awaitedMarks: string[];
  marks: string[];
  /** The user has sent something since they came here, so the site may give it an address. */
  awaitsAddress: boolean;
  trialEndsAt: number;
}

/** Of the given marks, those that the page shows now. */
export type FindMarks = (marks: string[]) => string[];

export class Conversations {
  private readonly known: Known[] = [];
  private onScreen: Known;
  private clickedAt = -Infinity;

  constructor(
    address: string,
    private readonly findMarks: FindMarks,
  ) {
    this.onScreen = this.start(address);
  }

  get current(): Conversation {
    return this.onScreen;
  }

  /** The user has done what may send a message. The address can change before we know that it did. */
  noteSending(): void {
    this.onScreen.awaitsAddress = true;
    this.clickedAt = -Infinity;
  }

  noteSent(conversation: Conversation, marks: string[]): void {
    const known = this.known.find((one) => one === conversation);
    if (known && marks.length) known.awaitedMarks = marks;
  }

  /** The user has clicked a control that may lead elsewhere. */
  noteClick(now: number): void {
    this.clickedAt = now;
  }

  navigate(address: string, type: NavigationType | null, now: number): void {
    const from = this.onScreen;
    if (address === from.address) return;
    const isUsersMove = type === 'traverse' || now - this.clickedAt < CLICK_MS;
    const isTaken = this.known.some((one) => one.address === address);
    if (
      from.awaitsAddress &&
      !isUsersMove &&
      !isTaken &&
      couldBeGiven(from.address, address, type === 'replace')
    ) {
      from.address = address;
      from.trialEndsAt = now + TRIAL_MS;
      return;
    }
    from.awaitsAddress = false;
    from.trialEndsAt = 0;
    this.onScreen =
      this.known.findLast((one) => one.address === address && this.ownsAddress(one)) ?? this.start(address);
  }

  /** Catches up with what the page shows. It reads the page only where the address does not settle it. */
  review(now: number): void {
    const { onScreen } = this;
    if (onScreen.trialEndsAt < now) onScreen.trialEndsAt = 0;
    const doubtful = this.known.filter((one) => one.address === onScreen.address && !this.ownsAddress(one));
    const wanted = doubtful.flatMap(({ marks, awaitedMarks }) => [...marks, ...awaitedMarks]);
    if (!wanted.length) return;
    const shown = this.findMarks(wanted);
    const newMark = onScreen.awaitedMarks.find((mark) => shown.includes(mark));
    if (newMark) {
      onScreen.marks.push(newMark);
      onScreen.awaitedMarks = [];
    }
    const isShown = ({ marks }: Known): boolean => marks.some((mark) => shown.includes(mark));
    if (isShown(onScreen)) return;
    const hasLeft = doubtful.includes(onScreen) && onScreen.marks.length > 0;
    this.onScreen = doubtful.findLast(isShown) ?? (hasLeft ? this.start(onScreen.address) : onScreen);
  }

  private ownsAddress({ address, trialEndsAt }: Known): boolean {
    return namesConversation(address) && !trialEndsAt;
  }

  private start(address: string): Known {
    const conversation = { address, awaitedMarks: [], marks: [], awaitsAddress: false, trialEndsAt: 0 };
    this.known.push(conversation);
    return conversation;
  }
}
