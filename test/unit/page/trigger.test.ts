import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { startTyping } from '../../../src-chrome/page/picker/trigger';
import { seeded } from '../../rig/random';
import { block } from './samples';

const input = (data, changes = {}) => ({ isTrusted: true, inputType: 'insertText', data, ...changes });
const composed = (data) => input(data, { inputType: 'insertCompositionText', isComposing: true });
const caretAt = (offset) => ({ start: offset, end: offset });
const opens = (draft, event = input('@'), trigger = '@', caret = caretAt(draft.length)) =>
  startTyping(event, trigger, draft, caret) !== undefined;

/** A draft in which the user has just typed `@` after `before`. */
function afterTrigger(before = '') {
  const typing = startTyping(input('@'), '@', before, caretAt(before.length));
  const user = {
    draft: `${before}@`,
    /** The query, or else 'lagging' or 'ended'. */
    read(caret = caretAt(user.draft.length)) {
      const { query, status } = typing.read(user.draft, caret);
      return query ?? status;
    },
    press(key, modifiers = {}) {
      typing.onKey({ key, ...modifiers });
    },
    input(event) {
      typing.onInput(event);
    },
    startWord() {
      typing.onCompositionStart();
    },
    type(text) {
      for (const letter of text) {
        user.read();
        user.press(letter);
        user.input(input(letter));
        user.draft += letter;
      }
      return user.read();
    },
    /** Changes the draft with no event, as a page's script or an engine does. */
    becomes(draft) {
      user.draft = draft;
      return user.read();
    },
    range: () => typing.rangeIn(user.draft),
  };
  user.read();
  return user;
}

describe('the trigger opens', () => {
  test('at the start, after white space and after an opening bracket', () => {
    for (const draft of ['', 'see ', 'a\n', 'a\u00a0', 'f(', '[', '{', '（', '「'])
      assert.ok(opens(draft), draft);
  });

  test('never inside a word or an address', () => {
    for (const draft of ['me', 'a.', '@', '＠', ')', 'é', 'я', '7']) assert.ok(!opens(draft), draft);
  });

  test('after Chinese and Japanese text and punctuation, which have no spaces', () => {
    for (const draft of ['请看', '你好，', '好。', '这个：', 'これを', 'サーバー', '𠮷', '文、'])
      assert.ok(opens(draft), draft);
  });

  test('as the full-width ＠, whose full-width query is read as the usual letters', () => {
    const typing = startTyping(composed('＠'), '@', '看', caretAt(1));
    typing.onInput(composed('＠ａ．ｔｓ１'));
    assert.deepEqual(typing.read('看＠ａ．ｔｓ１', caretAt(7)).query, 'a.ts1');
    assert.ok(opens('', input('＠')));
    assert.ok(!opens('', input('＠'), ';;'));
  });

  test('at the end of an input method’s word, which replaces the word so far', () => {
    const typing = startTyping(composed('これを＠'), '@', 'a これを', caretAt(5), { replaced: 'これを' });
    assert.deepEqual(typing.read('a これを＠', caretAt(6)), { status: 'query', query: '' });
    assert.equal(startTyping(composed('me@'), '@', 'me', caretAt(2), { replaced: 'me' }), undefined);
  });

  test('never from a paste, from a script, or with the caret elsewhere', () => {
    assert.ok(!opens('', input('@', { inputType: 'insertFromPaste' })));
    assert.ok(!opens('', input('@', { isTrusted: false })));
    assert.ok(!opens('', input('hello @')));
    assert.equal(startTyping(input('@'), '@', '', undefined), undefined);
  });

  test('before and after a block, and never inside one', () => {
    const draft = `${block('a.ts').text}\n`;
    assert.ok(opens(draft, input('@'), '@', caretAt(0)));
    assert.ok(opens(draft));
    assert.ok(!opens(draft, input('@'), '@', caretAt(draft.indexOf('let a'))));
  });

  test('on the last key of a longer trigger', () => {
    assert.ok(!opens('see ', input(';'), ';;'));
    assert.ok(opens('see ;', input(';'), ';;'));
    assert.ok(!opens('end;', input(';'), ';;'));
  });

  test('over a selection, which it replaces, and from an input method', () => {
    assert.ok(opens('a word', input('@'), '@', { start: 2, end: 6 }));
    assert.ok(opens('', composed('@')));
  });
});

describe('the query', () => {
  test('is what the user types after the trigger, and a pick replaces both', () => {
    const user = afterTrigger('fix ');
    assert.equal(user.type('app.ts'), 'app.ts');
    assert.deepEqual(user.range(), { draft: 'fix @app.ts', start: 4, end: 11, query: 'app.ts' });
  });

  test('moves down when an earlier pick’s block and name arrive above it', () => {
    const user = afterTrigger('@cart and ');
    user.type('ta');
    const above = `${block('cart').text}\ncart.py and `;
    assert.equal(user.becomes(`${above}@ta`), 'ta');
    assert.equal(user.type('x'), 'tax');
    assert.equal(user.range().start, above.length);
  });

  test('may have several lines after find:', () => {
    const user = afterTrigger();
    assert.equal(user.type('find:a\nb'), 'find:a\nb');
  });

  test('after find: can be corrected anywhere, but only by the user', () => {
    const user = afterTrigger('so ');
    user.type('find:is lst');
    assert.equal(user.read(caretAt(13)), 'find:is lst');
    user.input(input('o'));
    user.draft = 'so @find:is lost';
    assert.equal(user.read(caretAt(14)), 'find:is lost');
    assert.equal(user.becomes('so @find:is lost secrets'), 'ended');
    const other = afterTrigger('so ');
    other.type('find:a');
    assert.equal(other.read(caretAt(1)), 'ended');
  });

  test('waits for an engine that has yet to apply a key', () => {
    const user = afterTrigger();
    user.input(input('a'));
    assert.equal(user.read(), 'lagging');
    assert.equal(user.becomes('@a'), 'a');
  });

  test('goes on when the browser makes its space a no-break one', () => {
    const user = afterTrigger();
    user.type('my ');
    assert.equal(user.becomes('@my\u00a0'), 'my ');
  });

  test('loses one letter to Backspace, however many code units that is', () => {
    const user = afterTrigger();
    user.type('a👩‍💻');
    user.press('Backspace');
    assert.equal(user.becomes('@a'), 'a');
  });

  test('loses a word to Ctrl+Backspace, and a letter to a keyboard with no Backspace key', () => {
    const user = afterTrigger();
    user.type('src/app');
    user.press('Backspace', { ctrlKey: true });
    assert.equal(user.becomes('@src/'), 'src/');
    user.input(input(null, { inputType: 'deleteContentBackward' }));
    assert.equal(user.becomes('@src'), 'src');
  });

  test('follows an input method as it rewrites its word, and keeps the word before', () => {
    const user = afterTrigger();
    for (const word of ['n', 'ni', '你']) {
      user.input(composed(word));
      assert.equal(user.becomes(`@${word}`), word);
    }
    user.startWord();
    user.input(composed('h'));
    assert.equal(user.becomes('@你h'), '你h');
    assert.equal(user.read({ start: 2, end: 3 }), '你h');
  });
});

describe('the trigger ends', () => {
  test('on the character after "@ ", and on a new line', () => {
    const user = afterTrigger();
    assert.equal(user.type(' '), ' ');
    assert.equal(user.type('x'), 'ended');
    assert.equal(afterTrigger().type('a\n'), 'ended');
  });

  test('when it is erased', () => {
    const user = afterTrigger('a ');
    user.press('Backspace');
    assert.equal(user.becomes('a '), 'ended');
  });

  test('when the caret moves, selects, or leaves the composer', () => {
    for (const caret of [caretAt(0), caretAt(4), { start: 3, end: 6 }, null]) {
      const user = afterTrigger('a ');
      user.type('app');
      assert.equal(user.read(caret), 'ended');
    }
  });

  test('when the page takes more than the user’s Backspace does, or erases with no key', () => {
    const user = afterTrigger();
    user.type('secrets');
    user.press('Backspace');
    assert.equal(user.becomes('@sec'), 'ended');
    const other = afterTrigger();
    other.type('app');
    assert.equal(other.becomes('@ap'), 'ended');
  });

  test('whenever the page adds to the query, while real keys and Backspace never end it', () => {
    for (let seed = 0; seed < 300; seed++) {
      const random = seeded(seed);
      const before = random.pick(['', 'fix ', 'a\n(']);
      const user = afterTrigger(before);
      const letters = [];
      for (let step = random.int(20); step > 0; step--) {
        if (letters.length && random.int(3) === 0) {
          letters.pop();
          user.press('Backspace');
          user.becomes(`${before}@${letters.join('')}`);
        } else {
          letters.push(random.pick(['a', '/', '@', '.', '日', '😀']));
          user.type(letters.at(-1));
        }
        assert.equal(user.read(), letters.join(''), `seed ${seed}`);
      }
      assert.equal(user.becomes(user.draft + random.pick(['a', '.env', ' '])), 'ended', `seed ${seed}`);
    }
  });
});
