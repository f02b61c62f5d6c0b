import type { Item } from '../../../src-shared/protocol';
import type { SentList } from '../../port-methods';
import { toast } from '../ui/toasts';
import { sentBadgeOf } from './badge';
import { askWhatWasSent } from './record';

/** What one picker knows of earlier messages. Its lists never wait for this. */
export class SentFacts {
  now?: SentList;
  /** Settles once `now` is the answer to the last `ask`. */
  known: Promise<void> = Promise.resolve();
  readonly #onBadges: () => void;

  constructor(onBadges: () => void) {
    this.#onBadges = onBadges;
  }

  ask(): void {
    this.known = askWhatWasSent().then((sent) => {
      this.now = sent;
      if (Object.keys(sent.statuses).length) this.#onBadges();
    });
  }

  /** For items that have just been added. */
  async sayIfRepeated(items: Item[]): Promise<void> {
    await this.known;
    const [first, ...others] = items.filter((item) => sentBadgeOf(item, this.now) === 'sent');
    if (!first) return;
    const subject = others.length ? `${others.length + 1} of these were` : `${first.label} was`;
    toast(`${subject} already sent in this conversation, with no change since. Added again.`);
  }
}
