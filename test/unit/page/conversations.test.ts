import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  addressOf,
  Conversations,
  namesConversation,
} from '../../../src-chrome/page/conversation/conversations';

const addressAt = (url) => addressOf(new URL(url, 'https://chat.example.test'));

/** A tab whose page shows whatever is sent in it, unless it `hides` that. */
function tabAt(url, { hides = false } = {}) {
  let now = 1_000_000;
  let shown = [];
  const conversations = new Conversations(addressAt(url), (marks) =>
    marks.filter((mark) => shown.includes(mark)),
  );
  const tab = {
    /** Lets time pass, and returns the conversation that is on screen. */
    look(ms = 50) {
      now += ms;
      conversations.review(now);
      return conversations.current;
    },
    send(id) {
      const { current } = conversations;
      conversations.noteSending();
      conversations.noteSent(current, [id]);
      if (!hides) shown.push(id);
      return tab.look();
    },
    go(to, type = 'push') {
      conversations.navigate(addressAt(to), type, now);
      return tab.look();
    },
    click: () => conversations.noteClick(now),
    shows(...marks) {
      shown = marks;
      return tab.look();
    },
  };
  return tab;
}

describe('an address', () => {
  test('names a conversation by its path, its hash route or an id among its parameters', () => {
    const named = [
      '/c/68f1',
      '/chat/first',
      '/#/chat/7e',
      '/playground?threadId=abc',
      '/search/why-is-the-sky-blue',
    ];
    for (const url of named) assert.ok(namesConversation(addressAt(url)), url);
    const blank = [
      '/',
      '/app',
      '/new',
      '/c/new',
      '/prompts/new_chat',
      '/?model=gpt-5',
      '/v2.html',
      '/chat#turn-2',
    ];
    for (const url of blank) assert.ok(!namesConversation(addressAt(url)), url);
  });

  test('stays the same when a setting or a place in the page changes', () => {
    assert.equal(addressAt('/c/1/?model=b#end'), addressAt('/c/1'));
    assert.equal(addressAt('/?new_chat=true#/'), addressAt('/'));
  });
});

describe('a conversation', () => {
  test('is another at another address, and the same on return', () => {
    const tab = tabAt('/c/1');
    const first = tab.send('a');
    assert.notEqual(tab.go('/c/2'), first);
    tab.shows();
    assert.equal(tab.go('/c/1', 'traverse'), first);
  });

  test('stays itself when the site gives it an address after the first message, however late', () => {
    for (const [from, to] of [
      ['/', '/c/1'],
      ['/c/new', '/c/1'],
      ['/project/7', '/chat/1'],
      ['/', '/#/chat/1'],
    ]) {
      const tab = tabAt(from);
      const first = tab.send('a');
      tab.look(60_000);
      assert.equal(tab.go(to), first, from);
      tab.click();
      assert.notEqual(tab.go(from), first, from);
      tab.shows();
      assert.equal(tab.go(to), first, from);
    }
  });

  test('follows a provisional address that the site replaces', () => {
    const tab = tabAt('/');
    const first = tab.send('a');
    tab.go('/c/WEB:1');
    assert.equal(tab.go('/c/2', 'replace'), first);
  });

  test('does not take an address that the user clicked, went back to, or reached without sending', () => {
    const clicked = tabAt('/');
    const first = clicked.send('a');
    clicked.click();
    clicked.go('/c/1');
    assert.notEqual(clicked.shows(), first);
    const hiding = tabAt('/', { hides: true });
    const hidden = hiding.send('a');
    hiding.click();
    assert.notEqual(hiding.go('/c/1'), hidden);
    const back = tabAt('/');
    assert.notEqual(back.send('a'), back.go('/c/1', 'traverse'));
    const unsent = tabAt('/');
    assert.notEqual(unsent.look(), unsent.go('/c/1'));
  });

  test('takes its address just after a click that led nowhere', () => {
    const tab = tabAt('/');
    const first = tab.send('a');
    tab.click();
    assert.equal(tab.go('/c/1'), first);
    tab.look(20_000);
    assert.equal(tab.shows(), first);
  });

  test('keeps its own address when a move that we did not see replaces it', () => {
    const tab = tabAt('/c/1');
    const first = tab.send('a');
    tab.go('/c/2', 'replace');
    const second = tab.shows();
    assert.notEqual(second, first);
    assert.equal(tab.go('/c/1', 'replace'), first);
    assert.equal(tab.go('/c/2', 'replace'), second);
  });

  test('is known by what was sent in it, once a click has swapped it at an address that looks like its own', () => {
    const tab = tabAt('/chat/Xk3p9QaZ');
    const first = tab.send('a');
    tab.click();
    assert.notEqual(tab.shows(), first);
    const second = tab.send('b');
    assert.equal(tab.shows('a'), first);
    assert.equal(tab.shows('b'), second);
  });

  test('gives back an address whose page turns out to show something else, and survives a redraw', () => {
    const tab = tabAt('/');
    const first = tab.send('a');
    tab.go('/c/1');
    assert.notEqual(tab.shows(), first);
    assert.equal(tab.shows('a'), first);
  });

  test('with an address of its own stays itself when old messages are no longer drawn', () => {
    const tab = tabAt('/');
    const first = tab.send('a');
    tab.go('/c/1');
    tab.look(20_000);
    assert.equal(tab.shows(), first);
    tab.click();
    assert.equal(tab.look(), first);
  });

  test('with no address is known by what was sent in it', () => {
    const tab = tabAt('/');
    const first = tab.send('a');
    assert.notEqual(tab.shows(), first);
    const second = tab.send('b');
    assert.equal(tab.shows('a'), first);
    assert.equal(tab.shows('b'), second);
  });

  test('goes on in a page that never shows what was sent', () => {
    const tab = tabAt('/', { hides: true });
    assert.equal(tab.look(), tab.send('a'));
    assert.equal(tab.look(), tab.go('/c/1'));
  });
});
