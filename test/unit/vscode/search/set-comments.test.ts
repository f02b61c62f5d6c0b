import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hasCommentIn } from '../../../../src-vscode/search/set-comments';

test('a comment is found at any depth of the setting, whatever stands before it', () => {
  for (const text of [
    '{"sets": { // None yet.\r\n}}',
    '{"sets": {"a": {"files": ["b" /* Why. */]}}}',
    '{"sets": {"a": {"instructions": "}} \\" \\\\"}, // "b": {}\n}}',
    '{"settings": {"sets": /* { */ {"a": {}, /**/}}}',
    '{"note": "sets", "sets": {}, "sets": {/* The later one counts. */}}',
  ]) {
    assert.ok(hasCommentIn(text, 'sets'), text);
  }
});

test('a pattern, an address and a comment outside the setting are not taken for one', () => {
  for (const text of [
    '',
    '{"sets": {"a": {"files": ["src/**/*.ts"], "instructions": "See https://a.test/ \\" // b"}}}',
    '{// Before.\n"sets": {"a": {}} /* After. */, "other": {/* Inside another. */}}',
    '{// "sets": {\n"other": {/* Inside another. */}}',
  ]) {
    assert.ok(!hasCommentIn(text, 'sets'), text);
  }
});
