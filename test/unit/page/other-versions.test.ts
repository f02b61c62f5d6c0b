import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alreadyAdded, secondPickOf } from '../../../src-chrome/page/message/choose-delivery';
import { resultsList, withOwnRows } from '../../../src-chrome/page/picker/result-lists';
import { drawingOf } from '../../../src-chrome/page/ui/dom';
import { item, workspace } from './samples';

test('a query that an older VS Code cannot answer says to update it', () => {
  const noteOn = (query, window) => withOwnRows({ rows: [] }, query, { savable: 0 }, [window], {}).note;
  for (const query of ['changes', 'since', 'find:tax', '*.py']) {
    assert.match(
      noteOn(query, workspace({ kinds: undefined })),
      /^Update the Context Bridge extension in VS Code/,
    );
    assert.equal(noteOn(query, workspace({ kinds: ['changes', 'since'] })), undefined);
  }
});

test('@changes keeps its row beside an older VS Code, so that Enter does not send the word', () => {
  const windows = [workspace(), workspace({ kinds: undefined })];
  for (const changes of [[], [item('Changes')]]) {
    const { rows, note } = withOwnRows(
      { rows: [] },
      'changes',
      { sent: { changes, since: [], recent: [] } },
      windows,
      {},
    );
    assert.equal(rows[0]?.label, 'Changed since sent');
    assert.match(note, /^Update/);
  }
});

test('a newer VS Code’s kind of Source gets a row, and looks and acts like a file', () => {
  const source = { kind: 'hologram', depth: 3 };
  const unknown = item('Hologram', { source, content_source_id: '::hologram', detail: 'In depth' });
  const answers = { results: [{ items: [unknown] }], errors: [], complete: true };
  const [row] = resultsList('@holo', answers, [workspace()], {}).rows;
  assert.deepEqual([row.label, row.detail, row.items], ['Hologram', 'In depth', [unknown]]);
  assert.equal(drawingOf(row.icon), drawingOf('file'));
  assert.equal(secondPickOf(source), 'refuse');
  assert.equal(alreadyAdded(source, unknown), 'Content from Hologram is already added.');
});
