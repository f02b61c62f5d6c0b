export type Action =
  | 'next'
  | 'previous'
  | 'pageDown'
  | 'pageUp'
  | 'accept'
  | 'attach'
  | 'mark'
  | 'markAndNext'
  /** Marks a row too, but only in a list with checkboxes. Elsewhere a space belongs to the query. */
  | 'tick'
  /** The row's second action, such as Browse. */
  | 'side'
  | 'back'
  | 'close';

const ACTIONS: Record<string, Action> = {
  ArrowDown: 'next',
  ArrowUp: 'previous',
  PageDown: 'pageDown',
  PageUp: 'pageUp',
  Enter: 'accept',
  Tab: 'accept',
  'Alt+Enter': 'attach',
  'Ctrl+Space': 'mark',
  'Shift+ArrowDown': 'markAndNext',
  Space: 'tick',
  ArrowRight: 'side',
  ArrowLeft: 'back',
  Escape: 'close',
};

export type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** Command on a Mac counts as Ctrl. */
export function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): Action | undefined {
  const names: string[] = [];
  if (ctrlKey || metaKey) names.push('Ctrl');
  if (altKey) names.push('Alt');
  if (shiftKey) names.push('Shift');
  names.push(key === ' ' ? 'Space' : key);
  return ACTIONS[names.join('+')];
}
