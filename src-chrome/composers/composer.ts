/** A range of the draft. `end` is the first offset that is not in it. */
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
  /** The editor library that the site has built its text box with. */
  engine: 'textarea' | 'ProseMirror' | 'Quill' | 'Lexical' | 'contenteditable';
  /**
   * The draft, with one \n between lines. An atom, which is an inline thing that is not text, such as a site's
   * own mention chip, reads as U+FFFC.
   */
  read(): string;
  /** Undefined while the selection is elsewhere. */
  caret(): Span | undefined;
  select(start: number, end: number): void;
  /** Best first. The next is tried when the site cuts or reverts what one has written. */
  routes: Route[];
}
