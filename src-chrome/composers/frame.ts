/** A frame is at most this much taller and wider than its text box: a row of attachments and one of buttons. */
const FRAME_SLACK = 180;

/** What the user sees as the composer: the box around the text that also holds its buttons and attachments. */
export function frameOf(composer: HTMLElement): HTMLElement {
  let text = composer.getBoundingClientRect();
  let frame = composer;
  for (
    let parent = composer.parentElement;
    parent && parent !== document.body;
    parent = parent.parentElement
  ) {
    const box = parent.getBoundingClientRect();
    if (!box.height) continue;
    // A long text is seen only through its scrolling ancestor.
    if (box.height < text.height) text = box;
    if (box.height > text.height + FRAME_SLACK || box.width > text.width + 2 * FRAME_SLACK) break;
    frame = parent;
  }
  return frame;
}
