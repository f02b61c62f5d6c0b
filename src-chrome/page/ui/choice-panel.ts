import type { Composer } from '../../composers/composer';
import { listen, onAbort } from '../tab/lifetime';
import type { Action } from './keys';
import { isOurs, isShowing, report } from './layer';
import { Panel } from './list-panel';
import type { List, Row } from './rows';

export type Answer = Pick<Row, 'key' | 'icon' | 'label' | 'detail'> & { act: () => Promise<unknown> };

/** The question that is on screen, if any. */
export let question: Question | undefined;

/** A choice in the picker's place. It stays, busy, until the answer has been carried out. */
class Question {
  readonly panel: Panel;
  answered = false;

  constructor(composer: Composer, list: Omit<List, 'rows'>, answers: Answer[], onLeave: () => void) {
    const panel = (this.panel = new Panel(composer));
    const { signal } = panel.life;
    const leave = (event?: Event): void => {
      if (this.answered || (event && (isOurs(event) || composer.element.contains(event.target as Node))))
        return;
      panel.close();
      onLeave();
    };
    const rows = answers.map((answer): Row => {
      const run = (): void => {
        this.answered = true;
        panel.setBusy(`${answer.label}…`);
        void answer
          .act()
          .catch(report)
          .finally(() => panel.close());
      };
      return { ...answer, run };
    });
    composer.element.focus({ preventScroll: true });
    listen('pointerdown', leave, signal);
    listen('focusin', leave, signal);
    navigation.addEventListener('currententrychange', () => leave(), { signal });
    panel.show({ ...list, rows });
  }

  /** True when the key is ours. Enter stays ours while busy, or the message would leave without its block. */
  onKey({ repeat }: KeyboardEvent, action: Action): boolean {
    if (!isShowing() || !this.panel.composer.element.isConnected) this.panel.close();
    if (this.panel.life.signal.aborted) return false;
    if (action === 'accept' && (this.answered || repeat)) return true;
    return (!this.answered || action === 'close') && this.panel.act(action);
  }
}

export function askUser(...details: ConstructorParameters<typeof Question>): void {
  question?.panel.close();
  question = new Question(...details);
  onAbort(question.panel.life.signal, () => (question = undefined));
}
