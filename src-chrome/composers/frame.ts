/** How many pixels a frame may add to its text box: a row of attachments and one of buttons. */
const EXTRA_HEIGHT = 180;
const EXTRA_WIDTH = 2 * EXTRA_HEIGHT;

/** What the user sees as the composer: the box around the text that also holds its buttons and attachments. */
export function frameOf(composer: HTMLElement): HTMLElement {
  let textBox = composer.getBoundingClientRect();
  let frame = composer;
  for (let parent = composer.parentElement; parent; parent = parent.parentElement) {
    if (parent === document.body) break;
    const box = parent.getBoundingClientRect();
    if (!box.height) continue;
    // A long draft is taller than the ancestor that scrolls it. That ancestor is then the box that the user sees.
    if (box.height < textBox.height) textBox = box;
    if (box.height > textBox.height + EXTRA_HEIGHT || box.width > textBox.width + EXTRA_WIDTH) break;
    frame = parent;
  }
  return frame;
}
