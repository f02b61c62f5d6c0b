import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { actionOf, commandFor, firstActive, keyInQuestion, NO_ROW } from '../../../src-chrome/page/ui/list';
import { row } from './samples';

const rows = (length) => Array.from({ length }, (_, index) => row(`${index}.ts`));

/** What the key makes the panel do, as `[name, ...arguments]` for each call. `undefined` when it is the site's. */
function press(action, list, active, changes = {}) {
  const calls = [];
  const panel = { list, active, canMark: true, hasMarks: false, ...changes };
  for (const name of ['close', 'moveTo', 'accept', 'insertMarked', 'toggleMark']) {
    panel[name] = (...given) => calls.push([name, ...given]);
  }
  const command = commandFor(action, panel);
  command?.();
  return command && calls;
}

test('Enter and Tab accept and Alt+Enter attaches, while Shift+Enter and Ctrl+Enter are the site’s', () => {
  assert.equal(actionOf({ key: 'Enter' }), 'accept');
  assert.equal(actionOf({ key: 'Tab' }), 'accept');
  assert.equal(actionOf({ key: 'Enter', altKey: true }), 'attach');
  for (const modifier of ['shiftKey', 'ctrlKey', 'metaKey']) {
    assert.equal(actionOf({ key: 'Enter', [modifier]: true }), undefined);
  }
});

test('Space marks with Ctrl or Command, and a letter is no action', () => {
  assert.equal(actionOf({ key: ' ', ctrlKey: true }), 'mark');
  assert.equal(actionOf({ key: ' ', metaKey: true }), 'mark');
  assert.equal(actionOf({ key: ' ' }), 'tick');
  assert.equal(actionOf({ key: 'a' }), undefined);
});

describe('in a list', () => {
  const list = { rows: rows(20) };
  const movesTo = (action, from) => press(action, list, from)[0][1];

  test('the arrows wrap around, and reach either end from no row', () => {
    assert.deepEqual(
      [0, 19, NO_ROW].map((from) => movesTo('next', from)),
      [1, 0, 0],
    );
    assert.deepEqual(
      [1, 0, NO_ROW].map((from) => movesTo('previous', from)),
      [0, 19, 19],
    );
  });

  test('the page keys stop at the ends', () => {
    assert.deepEqual(
      [0, 15].map((from) => movesTo('pageDown', from)),
      [8, 19],
    );
    assert.deepEqual(
      [10, 3].map((from) => movesTo('pageUp', from)),
      [2, 0],
    );
  });

  test('with no rows, every key but Escape is the site’s', () => {
    const actions = [
      'next',
      'previous',
      'pageDown',
      'pageUp',
      'accept',
      'attach',
      'mark',
      'markAndNext',
      'tick',
    ];
    for (const action of [...actions, 'side', 'back']) {
      assert.equal(press(action, { rows: [] }, NO_ROW), undefined, action);
    }
    assert.deepEqual(press('close', { rows: [] }, NO_ROW), [['close']]);
  });

  test('Enter takes the active row, and with none it is the site’s unless the list has checkboxes', () => {
    assert.deepEqual(press('accept', list, 2), [['accept', list.rows[2], false]]);
    assert.deepEqual(press('attach', list, 2), [['accept', list.rows[2], true]]);
    assert.equal(press('accept', list, NO_ROW), undefined);
    assert.deepEqual(press('accept', { rows: [], checkboxes: true }, NO_ROW), []);
  });

  test('Enter takes the marked rows instead, but still follows a row that leads to another list', () => {
    const marked = { hasMarks: true };
    assert.deepEqual(press('accept', list, 2, marked), [['insertMarked', false]]);
    assert.deepEqual(press('attach', { rows: [] }, NO_ROW, marked), [['insertMarked', true]]);
    assert.equal(press('accept', { rows: [row('open', { run() {} })] }, 0, marked)[0][0], 'accept');
  });

  test('Space ticks only among checkboxes, and elsewhere goes into the query', () => {
    assert.equal(press('tick', list, 0), undefined);
    assert.equal(press('tick', { ...list, checkboxes: true }, 0)[0][0], 'toggleMark');
  });

  test('Shift+↓ marks and moves on, or only moves from no row', () => {
    assert.deepEqual(press('markAndNext', list, 19), [
      ['toggleMark', list.rows[19]],
      ['moveTo', 0],
    ]);
    assert.deepEqual(press('markAndNext', list, NO_ROW), [['moveTo', 0]]);
    assert.equal(press('markAndNext', list, 0, { canMark: false }), undefined);
  });

  test('→ and ← move the caret unless there is somewhere to go', () => {
    const done = [];
    assert.equal(press('side', list, 0), undefined);
    assert.equal(press('back', list, 0), undefined);
    press('side', { rows: [row('src', { side: { run: () => done.push('side') } })] }, 0);
    press('back', { ...list, back: () => done.push('back') }, 0);
    assert.deepEqual(done, ['side', 'back']);
  });
});

describe('a new list highlights', () => {
  const never = () => false;

  test('its first row that is not disabled', () => {
    assert.equal(firstActive(rows(3), undefined, never), 0);
    assert.equal(
      firstActive(rows(3), undefined, ({ key }) => key === '0.ts'),
      1,
    );
    assert.equal(
      firstActive(rows(3), undefined, () => true),
      NO_ROW,
    );
  });

  test('no weak match, unless the user had moved to it', () => {
    const weak = [row('a', { neverPreselected: true }), row('b', { neverPreselected: true })];
    assert.equal(firstActive(weak, undefined, never), NO_ROW);
    assert.equal(firstActive(weak, 'b', never), 1);
    assert.equal(firstActive(weak, 'gone', never), NO_ROW);
  });
});

describe('in a question', () => {
  test('an Enter that is still held from the pick does not answer', () => {
    assert.equal(keyInQuestion('accept', { isAnswered: false, isRepeat: true }), 'swallow');
    assert.equal(keyInQuestion('accept', { isAnswered: false, isRepeat: false }), 'list');
    assert.equal(keyInQuestion('next', { isAnswered: false, isRepeat: true }), 'list');
  });

  test('that has been answered, Enter does not send and only Escape still acts', () => {
    const receivers = ['accept', 'close', 'next'].map((action) =>
      keyInQuestion(action, { isAnswered: true }),
    );
    assert.deepEqual(receivers, ['swallow', 'list', 'site']);
  });
});
