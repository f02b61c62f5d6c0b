export interface Span {
  start: number;
  end: number;
}

/**
 * One way to replace the selection with text; '' removes it. A route may wait for microtasks but never for a
 * task, so that no key press can land in the middle of it.
 */
export type Route = (text: string) => void | Promise<void>;

/** A chat's text box. Every offset is into the text that `read` gives. */
export interface Composer {
  element: HTMLElement;
  engine: 'textarea' | 'ProseMirror' | 'Quill' | 'Lexical' | 'contenteditable';
  /** The draft, with one \n between lines and U+FFFC for each inline atom, such as a site's mention chip. */
  read(): string;
  /** Undefined while the selection is elsewhere. */
  caret(): Span | undefined;
  select(start: number, end: number): void;
  /** Best first. */
  routes: Route[];
}
