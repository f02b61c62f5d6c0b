import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  endsAsProse,
  loadingOf,
  meaningOfKey,
  OPENING,
  startInserting,
  startLoading,
  stopInserting,
  stopLoading,
  takesAnyText,
  whileLoading,
  withOpenedList,
  withQuery,
  withResults,
  withWindows,
} from '../../../src-chrome/page/picker/state';
import { item, row } from './samples';

const list = (title) => ({ key: title, title, rows: [row('a.ts')] });
const loading = (query) => startLoading(withQuery(OPENING, query));
const slow = (query) => whileLoading(loading(query), { isSlow: true });
const ready = (query) => withResults(loading(query), list('results'));
const inserting = (query) => startInserting(ready(query));
const meanings = (state, ...actions) => actions.map((action) => meaningOfKey(state, action, true));
const titles = ({ trail }) => trail.map(({ title }) => title);

describe('a key', () => {
  test('goes to the list once that has arrived', () => {
    assert.deepEqual(meanings(ready('app'), 'accept', 'attach', 'next', 'close'), Array(4).fill('list'));
  });

  test('that picks is held while the list is on its way, and others act on the old list', () => {
    assert.deepEqual(meanings(loading('app'), 'accept', 'attach'), ['hold', 'hold']);
    assert.deepEqual(meanings(loading('app'), 'next', 'close'), ['list', 'list']);
    assert.deepEqual(meanings(slow('app'), 'accept'), ['hold']);
  });

  test('that picks is the site’s after a lone space, or after words that have long found nothing', () => {
    assert.deepEqual(meanings(loading(' '), 'accept'), ['dismiss']);
    assert.deepEqual(meanings(loading('bob is here'), 'accept'), ['hold']);
    assert.deepEqual(meanings(slow('bob is here'), 'accept'), ['dismiss']);
    assert.deepEqual(meanings(slow('text:bob is here'), 'accept'), ['hold']);
  });

  test('that picks asks VS Code again when it could not answer, and is the site’s once the user knows', () => {
    const blocked = withResults(loading('app'), { rows: [], isBlocked: true });
    assert.deepEqual(meanings(blocked, 'accept', 'close'), ['retry', 'list']);
    const warned = { ...blocked, isWarned: true };
    assert.deepEqual(meanings(warned, 'accept'), ['list']);
    assert.deepEqual(meanings(withQuery(warned, 'apps'), 'accept'), ['retry']);
  });

  test('cannot send the message while a block is on its way, and Escape cancels', () => {
    const actions = ['accept', 'attach', 'close', 'next'];
    assert.deepEqual(meanings(inserting('app'), ...actions), ['swallow', 'swallow', 'list', 'site']);
  });

  test('in another field is the site’s while a block is on its way', () => {
    assert.equal(meaningOfKey(inserting('app'), 'accept', false), 'site');
  });
});

describe('a held Enter', () => {
  const held = whileLoading(loading('app'), { heldAction: 'accept', emptySoFar: { rows: [] } });

  test('outlasts a new request for the same query, whose answers start afresh', () => {
    const { heldAction, emptySoFar } = loadingOf(startLoading(held));
    assert.deepEqual([heldAction, emptySoFar], ['accept', undefined]);
  });

  test('is dropped when the query changes', () => {
    assert.equal(loadingOf(withQuery(held, 'apps')).heldAction, undefined);
  });

  test('does not wait for a later list after its own has come or failed', () => {
    for (const state of [withResults(held, list('results')), stopLoading(held)]) {
      assert.equal(loadingOf(startLoading(state)).heldAction, undefined);
    }
  });
});

test('a wait stays slow through more typing, until a list arrives', () => {
  assert.ok(loadingOf(startLoading(withQuery(slow('a'), 'ab'))).isSlow);
  assert.ok(!loadingOf(startLoading(withResults(slow('a'), list('results')))).isSlow);
});

test('an insertion that brings nothing leaves the picker as it was', () => {
  for (const state of [ready('app'), loading('app')]) {
    assert.deepEqual(stopInserting(startInserting(state)), state);
  }
});

test('no list that comes or goes ends an insertion', () => {
  for (const change of [startLoading, stopLoading, (state) => withOpenedList(state, list('src'))]) {
    assert.equal(change(inserting('app')).phase.name, 'inserting');
  }
});

test('opened lists make a trail, which is cut back to a list that is opened again', () => {
  const deep = ['app', 'app/src', 'app/src/user'].map(list).reduce(withOpenedList, ready('app'));
  assert.deepEqual(titles(deep), ['results', 'app', 'app/src', 'app/src/user']);
  assert.deepEqual(titles(withOpenedList(deep, list('app'))), ['results', 'app']);
  assert.deepEqual(titles(withResults(deep, list('other'))), ['other']);
});

test('what the reply mentions is looked up again when another window answers', () => {
  const state = { ...ready(''), menuFacts: { mentions: { items: [item('a.ts')] } } };
  assert.equal(withWindows(state, { windows: [] }).menuFacts, undefined);
});

test('a space ends the query unless a path holds it, or the search is of contents', () => {
  const nothing = { rows: [] };
  assert.ok(endsAsProse(loading('app is'), nothing));
  assert.ok(!endsAsProse(loading('my docs'), list('results')));
  for (const query of ['app', ' ', 'text:app is', 're:a b']) assert.ok(!endsAsProse(loading(query), nothing));
});

test('a second trigger belongs to the query only in a search of contents', () => {
  assert.deepEqual([ready('text:a '), ready('app '), inserting('text:a ')].map(takesAnyText), [
    true,
    false,
    false,
  ]);
});
