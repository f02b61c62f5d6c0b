import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mentionsIn } from '../../../src-shared/reply/mentions';

const pathsIn = (reply, spans = []) => mentionsIn(reply, spans).paths;

test('paths are found in prose, once each and without what surrounds them', () => {
  const reply = 'Show me src/a.ts, “b.py” (lib\\c.cs:10-20) and @d.go#Run. Is it src/a.ts:3:1?';
  assert.deepEqual(pathsIn(reply), ['src/a.ts', 'b.py', 'lib\\c.cs', 'd.go']);
  assert.deepEqual(pathsIn('请看（src/a.ts），还有：b.py？'), ['src/a.ts', 'b.py']);
});

test('brackets and # may be part of a path', () => {
  assert.deepEqual(pathsIn('app/[id]/page.tsx and C#/Program.cs'), ['app/[id]/page.tsx', 'C#/Program.cs']);
  assert.deepEqual(pathsIn('the page (app/(auth)/page.tsx)'), ['app/(auth)/page.tsx']);
});

test('inline code may name a path with spaces or with no dot', () => {
  assert.deepEqual(pathsIn('', ['Makefile', 'my docs/a b.md']), ['Makefile', 'my docs/a b.md']);
});

test('addresses, numbers, sentences and passages of code are no paths', () => {
  assert.deepEqual(
    pathsIn('See https://example.test/a.js. It is 1.5 times as fast.', ['a\nb', 'a'.repeat(400)]),
    [],
  );
});

test('a long reply gives its first sixty paths', () => {
  const paths = Array.from({ length: 500 }, (_, n) => `f${n}.ts`);
  assert.deepEqual(pathsIn(paths.join(' ')), paths.slice(0, 60));
});

test('a live source counts only as a word of its own', () => {
  assert.deepEqual(mentionsIn('Send @problems and (@diff).', []).kinds, ['problems', 'diff']);
  assert.deepEqual(mentionsIn('me@debug.test @terminal/core @activity-log @diff.ts @debugger', []).kinds, []);
});
