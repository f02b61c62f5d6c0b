import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutLeadingRepeats } from '../../../../src-vscode/search/matching-lines';
import { seeded } from '../../../rig/random';

test('a repeat that starts an alternative is dropped, and any other stays', () => {
  const cases = {
    '.*TODO': 'TODO',
    '.*? = 1.*': ' = 1.*',
    '(.*)TODO|.+FIXME': 'TODO|.FIXME',
    '.*.*(a|.*b)': '(a|.*b)',
    'a\\|.*b[|].*c': 'a\\|.*b[|].*c',
    '(.*)=\\1': '(.*)=\\1',
    '.*': '.*',
  };
  for (const [pattern, shorter] of Object.entries(cases))
    assert.equal(withoutLeadingRepeats(pattern), shorter);
});

test('the same lines match, on generated patterns', () => {
  const { int, pick } = seeded(1);
  const some = (most, pieces) => Array.from({ length: 1 + int(most) }, () => pick(pieces)).join('');
  const pieces = [
    '.*',
    '.*',
    '.+',
    '.*?',
    '(.*)',
    '(?:.+)',
    'a',
    'b',
    '|',
    '(a|.*b)',
    '[|]',
    '\\|',
    '^',
    '$',
    '\\b',
  ];
  let changed = 0;
  for (let round = 0; round < 3000; round++) {
    const pattern = some(5, pieces);
    const shorter = withoutLeadingRepeats(pattern);
    changed += Number(shorter !== pattern);
    for (const line of ['', some(4, ['a', 'b', '|', ' ']), some(4, ['a', 'b'])]) {
      assert.equal(new RegExp(shorter).test(line), new RegExp(pattern).test(line), `${pattern} on "${line}"`);
    }
  }
  assert.ok(changed > 500);
});
