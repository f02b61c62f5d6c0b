export type Action =
  | 'next'
  | 'previous'
  | 'pageDown'
  | 'pageUp'
  | 'accept'
  | 'attach'
  | 'mark'
  | 'markAndNext'
  | 'tick'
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
  'Ctrl+ ': 'mark',
  'Shift+ArrowDown': 'markAndNext',
  ' ': 'tick',
  ArrowRight: 'side',
  ArrowLeft: 'back',
  Escape: 'close',
};

export function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): Action | undefined {
  return ACTIONS[
    `${ctrlKey || metaKey ? 'Ctrl+' : ''}${altKey ? 'Alt+' : ''}${shiftKey ? 'Shift+' : ''}${key}`
  ];
}
