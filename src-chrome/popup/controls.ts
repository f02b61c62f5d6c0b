import { messageOf } from '../../src-shared/errors';
import { byId } from './elements';

/** Shows the outcome of an action at the foot of the popup. */
export function say(text: string): void {
  byId('feedback').textContent = text;
}

export function onClick(button: HTMLElement, act: () => Promise<void>): void {
  button.addEventListener('click', () => {
    act().catch((error) => say(messageOf(error)));
  });
}

/** Saves a field's new value, unless it breaks the field's rules. Its `title` then tells the user what they are. */
export function onChange(id: string, save: (field: HTMLInputElement) => Promise<void>): void {
  const field = byId(id);
  field.addEventListener('change', () => {
    if (field.checkValidity()) save(field).catch((error) => say(messageOf(error)));
    else say(`Not saved. ${field.title}`);
  });
}
