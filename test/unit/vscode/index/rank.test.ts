import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseQuery } from '../../../../src-shared/query';
import { align, bestAlignment, keyOf, offsetsOf, scoreOf } from '../../../../src-vscode/index/fuzzy';
import { packsOf } from '../../../../src-vscode/index/packed-names';
import { explain, holdsAsTyped, rankByName, Ranking } from '../../../../src-vscode/index/rank';
import { seeded } from '../../../rig/random';

const split = (path) => /^(.*\/(?=.)|)(.*)$/s.exec(path).slice(1) as [string, string];

function foldersOf(paths) {
  const folders = new Map();
  for (const [path, name] of paths.map(split)) {
    folders.set(path, { path, names: [...(folders.get(path)?.names ?? []), name] });
  }
  return [...folders.values()];
}

function ranked(typed, paths, { open = [], limit = 50 } = {}) {
  const boosts = new Map(
    foldersOf(open).map(({ path, names }) => [path, new Map(names.map((name) => [name, 1]))]),
  );
  const ranking = new Ranking(parseQuery(typed).path, limit, boosts);
  for (const pack of packsOf(foldersOf(paths))) ranking.add(pack);
  return ranking.hits.map(({ folder, name, score }) => ({ path: folder.path + name, score }));
}

const found = (typed, paths, options?) => ranked(typed, paths, options).map(({ path }) => path);
const finds = (typed, path) => assert.deepEqual(found(typed, [path]), [path], `${typed} finds ${path}`);
const misses = (typed, path) => assert.deepEqual(found(typed, [path]), [], `${typed} misses ${path}`);

/** In both orders, so that a tie cannot pass for a win. */
function beats(typed, winner, loser, open = []) {
  assert.deepEqual(found(typed, [winner, loser], { open }), [winner, loser]);
  assert.deepEqual(found(typed, [loser, winner], { open }), [winner, loser]);
}

describe('which of two wins', () => {
  test('an exact name, however deep', () => {
    beats('user.ts', 'packages/server/src/models/user.ts', 'user.tsx');
    beats('user.ts', 'packages/server/src/models/user.ts', 'user.test.ts');
    beats('makefile', 'tools/native/Makefile', 'Makefile.am');
    beats('api', 'services/billing/api/', 'api.ts');
  });

  test('a name that lacks only its extension', () => {
    beats('user', 'packages/server/src/models/user.ts', 'users.ts');
    beats('user', 'src/models/user.ts', 'user.test.ts');
  });

  test('a match in the name, over one in the path', () => {
    beats('auth', 'src/lib/deep/oauth-client.ts', 'auth/x.ts');
    beats('auth', 'src/a-useful-thing.ts', 'auth/x.ts');
  });

  test('the folder that the query names', () => {
    beats('api/index.ts', 'packages/server/api/index.ts', 'api/v2/index.ts');
    beats('api/index.ts', 'packages/server/api/index.ts', 'openapi/index.ts');
    beats('src/ma', 'src/main.ts', 'src/schema.ts');
  });

  test('the start of a word', () => {
    beats('us', 'user-list.ts', 'status.ts');
    beats('fb', 'foo_bar.py', 'fabric.py');
    beats('fb', 'foo-bar.py', 'fabric.py');
    beats('test', 'test_api.py', 'api_test.py');
  });

  test('camelCase humps', () => {
    beats('us', 'getUserSettings.ts', 'focus.ts');
    beats('gus', 'getUserSettings.ts', 'bogus.ts');
    beats('hs', 'HTTPServer.ts', 'hashes.ts');
  });

  test('letters in a row', () => {
    beats('foo', 'foobar.ts', 'f_o_o.ts');
    beats('ab', 'a_b_x_x.ts', 'a_x_x_b.ts');
  });

  test('the shorter path, when all else is equal', () => {
    beats('index', 'src/index.ts', 'src/components/index.ts');
    beats('but', 'button.ts', 'button-group.ts');
  });

  test('an open file, among equals', () => {
    beats('index', 'a/very/deep/folder/index.ts', 'index.ts', ['a/very/deep/folder/index.ts']);
    beats('but', 'button-group.ts', 'button.ts', ['button-group.ts']);
  });

  test('a better match, over an open file', () => {
    beats('us', 'user.ts', 'status.ts', ['status.ts']);
    beats('user', 'deep/user.ts', 'users.ts', ['users.ts']);
    beats('auth', 'oauth.ts', 'auth/x.ts', ['auth/x.ts']);
  });
});

describe('what matches', () => {
  test('letters in order, and only in order', () => {
    finds('scmp', 'src/components/map.ts');
    misses('pam', 'map.ts');
    misses('mapp', 'map.ts');
  });

  test('either case', () => {
    finds('readme', 'README.md');
    finds('README', 'readme.md');
    beats('USER', 'deep/user.ts', 'USERS.ts');
  });

  test('either slash, and a leading ./', () => {
    for (const typed of ['src\\api\\index', './src/api/index', '.\\src\\api/index'])
      beats(typed, 'src/api/index.ts', 'src/api/index-old.ts');
  });

  test('other scripts', () => {
    beats('отчёт', 'docs/Отчёт.md', 'отчёты.md');
    beats('мф', 'МойФайл.ts', 'миф.ts');
    beats('設定', 'src/設定.ts', '設計と定義.ts');
    finds('ΟΔΟΣ', 'οδος.txt');
    finds('οδοσ', 'ΟΔΟΣ.txt');
    finds('istanbul', 'İstanbul.md');
    finds('ملف', 'docs/ملف.txt');
    finds('🙂', 'a🙂.txt');
    misses('🙂', 'a🙃.txt');
  });

  test('either Unicode normal form', () => {
    for (const name of ['café', '한글', 'がぎ'])
      for (const typed of ['NFC', 'NFD'])
        for (const stored of ['NFC', 'NFD'])
          beats(name.normalize(typed), `deep/${name}.md`.normalize(stored), `${name}s.md`);
  });

  test('with a space, only the very words', () => {
    finds('my no', 'docs/My Notes.md');
    misses('my is', 'docs/My Notes list.md');
  });

  test('things without a path, in their own order until there is a query', () => {
    const names = (query) =>
      rankByName(query, ['reparse', 'parseAll', 'parse'], String).map(([name]) => name);
    assert.deepEqual(names(''), ['reparse', 'parseAll', 'parse']);
    assert.deepEqual(names('parse'), ['parse', 'parseAll', 'reparse']);
    assert.deepEqual(names('z'), []);
  });
});

describe('explaining a match', () => {
  const isWeak = (typed, path) => (finds(typed, path), explain(typed, ...split(path)).weak);

  test('scattered letters are weak, so that @Override and Enter still sends', () => {
    assert.ok(isWeak('Override', 'docs/overview/errors/guide.md'));
    assert.ok(isWeak('Override', 'src/OverviewRendererBridge.java'));
    assert.ok(isWeak('angular/core', 'src/changelog/utils/parser/controller.ts'));
    assert.ok(isWeak('types/node', 'test/yaml/pages/node.ts'));
    assert.ok(isWeak('param', 'packages/router/frame.ts'));
  });

  test('words, humps, abbreviations and paths are not', () => {
    assert.ok(!isWeak('Override', 'src/theme-overrides.css'));
    assert.ok(!isWeak('gus', 'src/getUserSettings.ts'));
    assert.ok(!isWeak('cnfg', 'src/config.ts'));
    assert.ok(!isWeak('sc/btn', 'src/button.ts'));
  });

  test('a plain word inside a longer one is weak, in a name or a folder', () => {
    assert.ok(isWeak('override', 'docs/patterns/methodoverrides.rst'));
    assert.ok(isWeak('Override', 'lib/methodoverride.js'));
    assert.ok(isWeak('override', 'methodoverrides/index.ts'));
    assert.ok(isWeak('all', 'install.sh'));
    assert.ok(isWeak('test', 'latest.json'));
    assert.ok(isWeak('param', 'NONPARAMETRIC.md'));
    assert.ok(isWeak('иван', 'диваны.md'));
  });

  test('a word that starts where one of the name does, or is nearly all of one, is not', () => {
    for (const name of ['overrides.rst', 'method_overrides.rst', 'MethodOverrides.cs', 'v2overrides.rst'])
      assert.ok(!isWeak('override', `docs/${name}`), name);
    assert.ok(!isWeak('method', 'docs/methodoverrides.rst'));
    assert.ok(!isWeak('override', 'overrides/methodoverrides.rst'));
    assert.ok(!isWeak('config', 'tsconfig.json'));
    assert.ok(!isWeak('auth', 'src/OauthClient.ts'));
  });

  test('nor is what no sentence holds, or a script that does not mark its words', () => {
    assert.ok(!isWeak('overrides.rst', 'docs/methodoverrides.rst'));
    assert.ok(!isWeak('overrides/in', 'methodoverrides/index.ts'));
    assert.ok(!isWeak('parse_url', 'test_reparse_urls.py'));
    assert.ok(!isWeak('設定', '基本設定画面.ts'));
    assert.ok(holdsAsTyped('Parse', 'urlparser'));
    assert.ok(!holdsAsTyped('parse', 'pair_set'));
  });

  test('the marked letters are the best ones, counted in the composed path', () => {
    assert.deepEqual(explain('us', 'status/', 'focusUser.ts').matched, [12, 13]);
    assert.deepEqual(explain('me', 'café/'.normalize('NFD'), 'menu.ts').matched, [5, 6]);
    assert.deepEqual(explain('s/m', 'src/', 'main.ts').matched, [0, 3, 4]);
  });
});

describe('against a plain reference', () => {
  const PIECES = [
    'a',
    'b',
    'ab',
    'A',
    'B',
    'c',
    'Us',
    'er',
    '_',
    '-',
    '.',
    '1',
    ' ',
    'é',
    'e\u0301',
    'Я',
    '字',
  ];
  const fold = (text) => text.normalize('NFC').toLowerCase();

  function holds(query, path) {
    if (query.includes(' ')) return fold(path).includes(fold(query));
    let at = 0;
    return [...fold(query)].every((letter) => (at = fold(path).indexOf(letter, at) + 1));
  }

  test('the pruned top 50 is that of scoring each path alone and sorting', () => {
    let full = 0;
    for (let seed = 0; seed < 300; seed++) {
      const { int, pick, text, next } = seeded(seed);
      const word = () => pick(PIECES) + text(PIECES, 3);
      const folders = [''];
      while (folders.length < 20) folders.push(`${pick(folders)}${word()}/`);
      const made = Array.from({ length: 400 }, () => pick(folders) + word() + pick(['', '/', '.ts', '.c']));
      const paths = foldersOf([...new Set(made)]).flatMap(({ path, names }) => names.map((n) => path + n));
      const open = paths.filter(() => next() < 0.05);
      const typed = int(3) ? pick(PIECES) + text([...PIECES, '/'], 2) : pick(paths).slice(-1 - int(12));
      const query = parseQuery(typed).path;

      const expected = paths
        .filter((path) => holds(query, path))
        .map((path) => ranked(typed, [path], { open: open.filter((other) => other === path) })[0])
        .sort((a, b) => b.score - a.score)
        .slice(0, 50);
      assert.deepEqual(ranked(typed, paths, { open }), expected, `seed ${seed}, query ${typed}`);
      if (expected.length === 50) full++;
    }
    assert.ok(full > 50, 'enough cases fill the list, and so prune');
  });

  test('going on from a folder is the same as aligning the whole path', () => {
    const { text } = seeded(2);
    for (let round = 0; round < 5000; round++) {
      const [folder, name] = [`${text(PIECES, 8)}/`, text(PIECES, 8)];
      const query = text(['a', 'b', 'r', 's', '/'], 4);
      const resumed = align(query, keyOf(name), align(query, keyOf(folder)));
      assert.deepEqual(resumed, align(query, keyOf(folder + name)));
    }
  });

  test('an alignment spells the query, and stays under the bound that pruning relies on', () => {
    const { pick, text } = seeded(1);
    for (let round = 0; round < 5000; round++) {
      const key = keyOf(text(PIECES, 12));
      const query = keyOf(pick(['a', 'b', 'e', 'u']) + text(['a', 'b', 'r', 's', '_', '.'], 3)).folded;
      if (!holds(query, key.text)) continue;
      const matched = offsetsOf(align(query, key));
      assert.ok(scoreOf(align(query, key)) <= bestAlignment(query.length));
      assert.equal(matched.map((at) => key.folded[at]).join(''), query);
      assert.ok(matched.every((at, index) => index === 0 || at > matched[index - 1]));
    }
  });
});
