import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { PickerState } from '../../../src-chrome/page/picker/state';
import { row } from './samples';

const list = (title) => ({ key: title, title, rows: [row('a.ts')] });
const meanings = (state, ...actions) => actions.map((action) => state.meaningOfKey(action, true));
const titles = ({ trail }) => trail.map(({ title }) => title);

function waiting(query, wait = {}) {
  const state = new PickerState();
  state.setQuery(query);
  state.startWaiting();
  Object.assign(state.wait, wait);
  return state;
}

function ready(query, results = list('results')) {
  const state = waiting(query);
  state.setResults(results);
  return state;
}

const slow = (query) => waiting(query, { isSlow: true });
const inserting = (query) => Object.assign(ready(query), { isInserting: true });

describe('a key', () => {
  test('goes to the list once that has arrived', () => {
    assert.deepEqual(meanings(ready('app'), 'accept', 'attach', 'next', 'close'), Array(4).fill('list'));
  });

  test('that picks or moves is held while the list is on its way', () => {
    assert.deepEqual(meanings(waiting('app'), 'accept', 'attach', 'next', 'side'), Array(4).fill('hold'));
    assert.deepEqual(meanings(waiting('app'), 'close', 'tick', 'back'), Array(3).fill('list'));
    assert.deepEqual(meanings(slow('app'), 'accept'), ['hold']);
  });

  test('that ticks is held after a held →, for the checklist that will open', () => {
    assert.deepEqual(meanings(waiting('', { held: ['next', 'side'] }), 'tick', 'accept'), ['hold', 'hold']);
  });

  test('after a held Enter moves the caret, and picks nothing more', () => {
    const state = waiting('app', { held: ['next', 'accept'] });
    assert.deepEqual(meanings(state, 'previous', 'accept', 'close'), ['site', 'swallow', 'list']);
  });

  test('that picks is the site’s after a lone space, or after words that have long found nothing', () => {
    assert.deepEqual(meanings(waiting(' '), 'accept'), ['dismiss']);
    assert.deepEqual(meanings(waiting('bob is here'), 'accept'), ['hold']);
    assert.deepEqual(meanings(slow('bob is here'), 'accept'), ['dismiss']);
    assert.deepEqual(meanings(slow('text:bob is here'), 'accept'), ['hold']);
  });

  test('that picks asks VS Code again when it could not answer, and is the site’s once the user knows', () => {
    const blocked = ready('app', { rows: [], isBlocked: true });
    assert.deepEqual(meanings(blocked, 'accept', 'close'), ['retry', 'list']);
    blocked.isWarned = true;
    assert.deepEqual(meanings(blocked, 'accept'), ['list']);
    blocked.setQuery('apps');
    assert.deepEqual(meanings(blocked, 'accept'), ['retry']);
  });

  test('that picks nothing sends a query of ours only after a warning, and prose at once', () => {
    const ours = [
      'text:zzqqx',
      're:(',
      'set:',
      'diff:x',
      'find:',
      'recent',
      'Save',
      '#total',
      '*.zz',
      'a.py:10',
    ];
    for (const query of ours) {
      const state = ready(query, { rows: [] });
      assert.deepEqual(meanings(state, 'accept'), ['listOrWarn'], query);
      state.isWarned = true;
      assert.deepEqual(meanings(state, 'accept'), ['list'], query);
    }
    for (const query of ['Override', 'ann?', 'ann:', '12:30', 'app.route', 'recently'])
      assert.deepEqual(meanings(ready(query, { rows: [] }), 'accept'), ['list'], query);
  });

  test('cannot send the message while a block is on its way, and Escape cancels', () => {
    const actions = ['accept', 'attach', 'close', 'next'];
    assert.deepEqual(meanings(inserting('app'), ...actions), ['swallow', 'swallow', 'list', 'site']);
  });

  test('in another field is the site’s while a block is on its way', () => {
    assert.equal(inserting('app').meaningOfKey('accept', false), 'site');
  });
});

describe('a held Enter', () => {
  const held = () => waiting('app', { held: ['accept'], emptySoFar: { rows: [] } });

  test('outlasts a new request for the same query, whose answers start afresh', () => {
    const state = held();
    state.startWaiting();
    assert.deepEqual([state.wait.held, state.wait.emptySoFar], [['accept'], undefined]);
  });

  test('is dropped when the query changes', () => {
    const state = held();
    state.setQuery('apps');
    assert.deepEqual(state.wait.held, []);
  });

  test('does not wait for a later list after its own has come or failed', () => {
    const [arrived, failed] = [held(), held()];
    arrived.setResults(list('results'));
    failed.stopWaiting();
    for (const state of [arrived, failed]) {
      state.startWaiting();
      assert.deepEqual(state.wait.held, []);
    }
  });
});

test('a wait stays slow through more typing, until a list arrives', () => {
  const state = slow('a');
  state.setQuery('ab');
  state.startWaiting();
  assert.ok(state.wait.isSlow);
  state.setResults(list('results'));
  state.startWaiting();
  assert.ok(!state.wait.isSlow);
});

test('an insertion that brings nothing leaves the picker as it was', () => {
  for (const make of [ready, waiting]) {
    const state = make('app');
    state.isInserting = true;
    state.startWaiting();
    state.isInserting = false;
    assert.deepEqual(state, make('app'));
  }
});

test('no list that comes or goes ends an insertion', () => {
  for (const change of ['startWaiting', 'stopWaiting', 'openList']) {
    const state = inserting('app');
    state[change](list('src'));
    assert.deepEqual(meanings(state, 'accept'), ['swallow']);
  }
});

test('opened lists make a trail, which is cut back to a list that is opened again', () => {
  const state = ready('app');
  for (const title of ['app', 'app/src', 'app/src/user']) state.openList(list(title));
  assert.deepEqual(titles(state), ['results', 'app', 'app/src', 'app/src/user']);
  state.openList(list('app'));
  assert.deepEqual(titles(state), ['results', 'app']);
  state.setResults(list('other'));
  assert.deepEqual(titles(state), ['other']);
});

test('a space ends the query unless a path holds it, or the search is of contents', () => {
  const nothing = { rows: [] };
  assert.ok(waiting('app is').endsAsProse(nothing));
  assert.ok(!waiting('my docs').endsAsProse(list('results')));
  for (const query of ['app', ' ', 'text:app is', 're:a b']) assert.ok(!waiting(query).endsAsProse(nothing));
});

test('a second trigger belongs to the query only in a search of contents', () => {
  assert.ok(ready('text:a ').takesAnyText);
  assert.ok(!ready('app ').takesAnyText);
  assert.ok(!inserting('text:a ').takesAnyText);
});
