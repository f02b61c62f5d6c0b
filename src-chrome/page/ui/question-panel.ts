import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { isLayerVisible } from './layer';
import { keyInQuestion, type Action, type Row } from './list';
import { ListPanel } from './list-panel';
import { showError } from './toasts';

export type Choice = Pick<Row, 'key' | 'icon' | 'label' | 'detail'> & { carryOut: () => Promise<unknown> };

interface QuestionOptions {
  title: string;
  hint: string;
  choices: Choice[];
  /** Called when the user goes elsewhere without answering. Escape is an answer, and does not call it. */
  onLeave: () => void;
}

/** A few choices in the picker's place. They stay, busy, until the answer has been carried out. */
class Question {
  private readonly panel: ListPanel;
  private isAnswered = false;

  constructor(
    private readonly composer: Composer,
    { title, hint, choices, onLeave }: QuestionOptions,
  ) {
    this.panel = new ListPanel(composer);
    composer.element.focus({ preventScroll: true });
    const leave = (): void => {
      if (this.isAnswered) return;
      this.close();
      onLeave();
    };
    this.panel.onLeave(leave);
    navigation.addEventListener('currententrychange', leave, { signal: this.panel.signal });
    const rows = choices.map((choice): Row => ({ ...choice, run: () => void this.answer(choice) }));
    this.panel.show({ title, hint, rows });
  }

  get isOpen(): boolean {
    return this.panel.isOpen;
  }

  get awaitsAnswer(): boolean {
    return this.isOpen && !this.isAnswered;
  }

  close(): void {
    this.panel.close();
  }

  takesKey({ repeat }: KeyboardEvent, action: Action): boolean {
    if (!isLayerVisible() || !isOnPage(this.composer.element)) this.close();
    if (!this.isOpen) return false;
    const receiver = keyInQuestion(action, { isAnswered: this.isAnswered, isRepeat: repeat });
    return receiver === 'list' ? this.panel.act(action) : receiver === 'swallow';
  }

  private async answer({ label, carryOut }: Choice): Promise<void> {
    this.isAnswered = true;
    this.panel.showBusy(`${label}…`);
    await carryOut().catch(showError);
    this.close();
  }
}

let latest: Question | undefined;

/** Takes the place of any question that is on screen. */
export function showQuestion(composer: Composer, options: QuestionOptions): void {
  latest?.close();
  latest = new Question(composer, options);
}

export const questionOnScreen = (): Question | undefined => (latest?.isOpen ? latest : undefined);
