// A question of three lines that names cart.py, tax.py and fees.py, as a user would write it in any composer.
import assert from 'node:assert/strict';

const QUESTION =
  'Whx does cart.py round twice?\nIt calls tax.py for each line,\nand then fees.py for the total.';
export const CORRECTED_QUESTION = QUESTION.replace('Whx', 'Why');

/** A textarea does not tell where it draws its caret, so there the caret must be on one of the last lines. */
export const isCaretInView = (composer) =>
  composer.evaluate((box) => {
    if (box.localName === 'textarea') {
      const linesBelow = box.value.slice(box.selectionEnd).split('\n').length - 1;
      const below = box.scrollHeight - box.scrollTop - box.clientHeight;
      return linesBelow < 3 && below < 16 && box.getBoundingClientRect().bottom < innerHeight + 4;
    }
    const { top, height } = box.getRootNode().getSelection().getRangeAt(0).getBoundingClientRect();
    const seen = box.getRootNode().elementsFromPoint(box.getBoundingClientRect().left + 20, top + height / 2);
    return height > 0 && seen.includes(box);
  });

async function writeQuestion(chat, composer) {
  for (const [index, line] of QUESTION.split('\n').entries()) {
    const [before, name, after] = line.split(/(\w+)\.py /);
    if (index > 0) await chat.press('Shift+Enter');
    await chat.type(before);
    await chat.pick(`${name}.p`);
    assert.ok(await isCaretInView(composer), `The caret is in view after ${name}.py.`);
    await chat.type(after);
  }
  await chat.hasChips('cart.py', 'tax.py', 'fees.py');
}

/** Writes the question, goes back with the arrow keys to correct its first word, and removes the chip of tax.py. */
export async function askAboutThreeFiles(chat, composer) {
  await writeQuestion(chat, composer);
  await chat.press('Home', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'ArrowRight');
  // An engine learns of the caret from this event, and would apply Backspace to an earlier place.
  await composer.evaluate(({ ownerDocument }) => {
    window.moved = new Promise((done) =>
      ownerDocument.addEventListener('selectionchange', () => done(), true),
    );
  });
  await chat.press('ArrowRight');
  await composer.evaluate(() => window.moved);
  await chat.press('Backspace');
  await chat.click('button', 'Remove tax.py');
  await chat.hasChips('cart.py', 'fees.py');
  assert.ok(await isCaretInView(composer), 'The caret is in view after a chip is removed.');
  await chat.type('y');
}
