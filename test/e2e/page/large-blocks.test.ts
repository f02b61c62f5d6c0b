import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { withoutIds } from '../../rig/chat';
import { until } from '../../rig/wait';
import { block, FILES, LARGE, openSite, pickLarge, section } from '../scenes/any-site';

describe('large blocks', () => {
  const url = 'https://chatgpt.com/';

  test('parts break between files, are numbered, and the next is offered after each send', async (t) => {
    const { chat } = await openSite(t, url);
    await pickLarge(chat, 'large/');
    await chat.click('.row', 'Split into parts');
    await chat.closed();
    await chat.hasChips('large/ (part 1 of 2)');
    await chat.press('Enter');
    await chat.click('button', 'Insert part 2 of 2');
    await chat.hasChips('large/ (part 2 of 2)');
    await chat.press('Enter');
    await chat.hasChips();
    const parts = ['a', 'b'].map(
      (name, index) =>
        `<FileContents part="${index + 1}/2">\n${section(`large/${name}.txt`)}</FileContents>\n`,
    );
    assert.deepEqual((await chat.sent()).map(withoutIds), [`${parts[0]}large/ `, parts[1]]);
  });

  test('a second split waits its turn, and costs the first none of its parts', async (t) => {
    const { chat } = await openSite(t, url);
    await pickLarge(chat, 'large/');
    await chat.click('.row', 'Split into parts');
    await chat.hasChips('large/ (part 1 of 2)');
    await chat.closed();
    await pickLarge(chat, 'medium');
    await chat.click('.row', 'Split into parts');
    await chat.toast('This message is too full for medium.txt');
    for (const [part, label] of [
      ['2 of 2', 'large/'],
      ['1 of 1', 'medium.txt'],
    ]) {
      await chat.closed();
      await chat.press('Enter');
      await chat.click('button', `Insert part ${part}`);
      await chat.hasChips(`${label} (part ${part})`);
    }
    const all = [...(await chat.sent()), await chat.text()].join('');
    assert.equal(
      all.match(/^ {2}\w+ line .*\n/gm).join(''),
      FILES['large/a.txt'] + FILES['large/b.txt'] + FILES['medium.txt'],
    );
  });

  test('a site’s known limit raises the question, and no part takes a message past it', async (t) => {
    for (const words of [4000, 8000]) {
      const { chat } = await openSite(t, 'https://copilot.microsoft.com/');
      await chat.page.keyboard.insertText(`${'w'.repeat(words)} `);
      await pickLarge(chat, 'medium');
      await chat.shows('header', 'this message larger than 10 KB');
      await chat.click('.row', 'Split into parts');
      await chat.closed();
      if (words > 5000) {
        await chat.click('.toast .close');
        await chat.click('button', 'Insert part 1 of');
        await chat.toast('Send it first');
      }
      await chat.press('Enter');
      await chat.click('button', `Insert part ${words > 5000 ? 1 : 2} of`);
      await chat.shows('.chip', 'medium.txt (part');
      const lengths = [...(await chat.sent()), await chat.text()].map((text) => text.length);
      assert.ok(lengths.length === 2 && lengths.every((length) => length > 4000 && length <= 10_000));
      await chat.page.close();
    }
  });

  test('they can be inserted anyway, copied, or dropped with the draft as it was', async (t) => {
    const { chat } = await openSite(t, url);
    await pickLarge(chat, 'large/');
    await chat.press('Escape');
    await chat.holds('@large/');
    await chat.clear();
    await pickLarge(chat, 'large/');
    await chat.press('ArrowUp', 'Enter');
    await chat.toast(/^Copied large\/ to the clipboard: 2 files, ~\w+ tokens\./);
    assert.equal(withoutIds(await chat.clipboard()), LARGE);
    await chat.click('.toast button', 'Details');
    await chat.shows('.fact', 'large/a.txt');
    await chat.press('Escape');
    await pickLarge(chat, 'large/');
    await chat.press('ArrowDown', 'Enter');
    await chat.holds(`${LARGE}\nlarge/ large/ `);
  });

  test('“Insert anyway” holds for the rest of the draft, and not for the next', async (t) => {
    const { chat } = await openSite(t, url);
    await pickLarge(chat, 'large/');
    await chat.click('.row', 'Insert anyway');
    await chat.closed();
    await chat.pick('one.txt');
    await chat.pick('two.txt');
    await chat.hasChips('large/', 'one.txt', 'two.txt');
    await chat.press('Enter');
    await chat.pick('medium');
    await pickLarge(chat, 'large/a.txt');
  });

  test('the answer is carried out when the user has erased the query meanwhile', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.type('see ');
    await pickLarge(chat, 'large/');
    await chat.press(...Array('@large/'.length).fill('Backspace'));
    await chat.click('.row', 'Split into parts');
    await chat.holds(`<FileContents part="1/2">\n${section('large/a.txt')}</FileContents>\nsee `);
    assert.equal(await chat.clipboard(), '');
  });

  test('a part that the site refuses can be split again, and no later part is lost', async (t) => {
    const { chat } = await openSite(t, 'https://chat.deepseek.com/');
    await pickLarge(chat, 'large/');
    await chat.click('.row', 'Split into parts');
    await chat.closed();
    await chat.press('Enter');
    await chat.page
      .locator('[data-composer]')
      .evaluate((box) =>
        box.addEventListener('input', () =>
          setTimeout(() => box.value.length > 40_000 && window.chat.setText('')),
        ),
      );
    await chat.click('button', 'Insert part 2 of 2');
    await chat.click('.row', 'Split into parts');
    await chat.hasChips('large/ (part 1 of 3)');
    for (const part of [2, 3]) {
      await chat.closed();
      await chat.press('Enter');
      await chat.click('button', `Insert part ${part} of 3`);
      await chat.hasChips(`large/ (part ${part} of 3)`);
    }
    const all = [...(await chat.sent()), await chat.text()].join('');
    assert.equal(all.match(/^ {2}[ab] line .*\n/gm).join(''), FILES['large/a.txt'] + FILES['large/b.txt']);
  });

  test('a click elsewhere ends the question, and a block from VS Code then goes to the clipboard', async (t) => {
    const { chat, code } = await openSite(t, url);
    await code.targets('chatgpt.com');
    await code.menu(code.explorerRow('large'), 'Send to Chat');
    await chat.shows('header', 'Adding large/ would make this message larger than 100 KB');
    await chat.page.mouse.click(5, 100);
    await chat.toast('No delivery was chosen. large/ is on the clipboard');
    assert.equal(withoutIds(await chat.clipboard()), LARGE);
  });

  test('while a slow site takes the file, Enter does not send and the file is offered once', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.page.evaluate(() => {
      const { text } = File.prototype;
      File.prototype.text = async function () {
        await new Promise((resolve) => setTimeout(resolve, 2500));
        return text.call(this);
      };
    });
    await chat.type('review ');
    await pickLarge(chat, 'large/');
    await chat.press('Enter', 'Enter');
    await chat.hasChips('large/');
    await chat.closed();
    assert.deepEqual([(await chat.attachments()).length, await chat.sent()], [1, []]);
  });

  test('Alt+Enter attaches any item, whose chip shows its text and says where to remove it', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.click('.chip .open');
    await chat.note('removed in the site’s own UI');
    await chat.shows('.details pre', section('two.txt'));
    await chat.press('Escape');
    await chat.page.getByLabel('Remove attachment').click();
    await chat.hasChips();
  });

  for (const [shown, site] of [
    ['a shortened name', `${url}?pill=short`],
    ['no name', 'https://chat.deepseek.com/?pill=icon'],
    ['no name, as the Attach button goes', 'https://chat.deepseek.com/?pill=icon&onefile'],
  ]) {
    test(`a file that is shown with ${shown} is attached once`, async (t) => {
      const { chat } = await openSite(t, site);
      await chat.search('awkward');
      await chat.press('Alt+Enter');
      await chat.hasChips('awkward.txt');
      assert.deepEqual(
        [(await chat.attachments()).length, await chat.texts('.toast'), await chat.clipboard()],
        [1, [], ''],
      );
      await chat.page.getByLabel('Remove attachment').click();
      await chat.hasChips();
    });
  }

  test('a file that the site refuses is said not to be attached, and is copied only on request', async (t) => {
    const { chat } = await openSite(t, `${url}?refuses`);
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.toast('two.txt was not attached');
    assert.deepEqual([await chat.chips(), await chat.clipboard(), await chat.attachments()], [[], '', []]);
    await chat.click('.toast button', 'Copy');
    await chat.toast('Copied two.txt');
    assert.equal(`${withoutIds(await chat.clipboard())}\n`, block('two.txt'));
  });

  test('the practice chat takes an attachment, and shows it when it is sent', async (t) => {
    const { browser } = await openSite(t, url);
    const chat = await browser.open(`${OUR_ORIGIN}/practice.html`);
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.hasChips('two.txt');
    await chat.closed();
    await chat.press('Enter');
    await chat.hasChips();
    assert.ok((await chat.page.locator('.chat-user pre').first().textContent()).includes(section('two.txt')));
  });

  test('the threshold and the choice can be set for a site', async (t) => {
    const { chat, browser } = await openSite(t, 'https://grok.com/');
    const popup = await browser.popup(chat.page);
    await popup.locator('#whenLarge').selectOption('attach');
    await popup.getByText('Saved.').waitFor();
    await popup.locator('#thresholdKB').fill('20');
    await popup.keyboard.press('Enter');
    await until(() =>
      popup.evaluate(async () => (await chrome.storage.local.get())['site:grok.com'].thresholdKB),
    );
    await popup.close();
    await chat.pick('medium');
    assert.equal((await chat.attachments()).length, 1);
    await chat.holds('medium.txt ');
  });
});
