import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../../../rig/random';
import { TOKEN } from '../../../../rig/token';
import { emulated, linesOf, many, modelled, recording } from './terminals';

const CLEARED = '[left out: output from before the screen was cleared]';
const REDRAWN = '[left out: earlier states of a screen that was redrawn]';
const FULL_SCREEN = '[left out: the display of a full-screen program]';

const CASES = {
  'colours and shell marks vanish': ['\x1b]633;C\x07\x1b[1;31mFAIL\x1b[0m a\r\n\x1b]633;D;1\x07', 'FAIL a'],
  'a link keeps its text': ['\x1b]8;;file:///a\x1b\\a.ts\x1b]8;;\x1b\\:3', 'a.ts:3'],
  'a progress bar leaves its last state': ['10%\r50%\r100%\r\ndone', '100%\ndone'],
  'a shorter line overwrites only its own length': ['hello\rJ', 'Jello'],
  'a wide character overwrites two columns': ['loading\r完了です', '完了です'],
  'a block that is redrawn shows once': ['a 1\r\nb 1\r\n\x1b[2A\x1b[Ja 2\r\nb 2\r\n', 'a 2\nb 2'],
  'a watcher that clears the screen leaves its last run': [
    'old\r\n\x1b[2J\x1b[3J\x1b[Hnew',
    `${CLEARED}\nnew`,
  ],
  'clearing an empty screen leaves nothing out': ['\x1b[H\x1b[2J\x1b[3Jnew', 'new'],
  'a full-screen program leaves a note': [recording('watch'), `before\n${FULL_SCREEN}\nafter`],
  'so does one that is still running': ['\x1b[?1049h\x1b[3;1H3/5\x1b[1;70H128', FULL_SCREEN],
  'a screen that is drawn in place gives its last state': [
    'a\r\n\x1b[H\x1b[2Jjobs\x1b[3;1H2/5\x1b[5;1Hx 127\x1b[3d\r3\x1b[5;5H8',
    'a\njobs\n\n3/5\n\nx 128',
  ],
  'a screen that is cleared for each state gives the last': [
    '\x1b[2J\x1b[H1/5\x1b[2J\x1b[H2/5',
    `${REDRAWN}\n2/5`,
  ],
  'cursor jumps on Windows become spaces and lines': ['a\x1b[2Cb\x1b[5;1Hc\x1b[7;1Hd', 'a  b\nc\n\nd'],
  'a redraw on Windows stays on its line': ['a\x1b[5;1H10%\x1b[5;1H20%', 'a\n20%'],
  'a status line in the bottom row leaves nothing': [
    'a\r\n\x1b7\x1b[24;0fProgress: [ 10%]\x1b8b\r\n',
    'a\nb',
  ],
  'indents, tabs, blank lines and any script stay': ['  a\tb\r\n\r\n日本 😀', '  a\tb\n\n日本 😀'],
  'a sequence that is cut off leaves no debris': ['a\x1b[38;5', 'a'],
};
for (const [name, [raw, clean]] of Object.entries(CASES)) {
  test(name, () => {
    assert.equal(modelled(raw), clean);
    assert.equal(modelled(raw, 1), clean);
  });
}

test('zsh’s prompt does not overwrite a last line that has no line end', () => {
  assert.equal(modelled(`41\x1b[1m\x1b[7m%\x1b[27m\x1b[1m\x1b[0m${' '.repeat(79)}\r \r`), '41');
});

const bar = (step: number, width: number): string =>
  `copying ${step} [${'#'.repeat(step % 9).padEnd(width)}]`;

test('a warning outlasts any number of redraws', () => {
  const raw = `warning: old lockfile\r\n${many(30_000, (step) => `\r\x1b[K${bar(step, 60)}`).join('')}`;
  assert.equal(modelled(raw, 4096), `warning: old lockfile\n${bar(29_999, 60)}`);
});

const wideRedraws = (back: string): string =>
  modelled(`one\r\ntwo\r\n${many(3000, (step) => bar(step, 120)).join(back)}\r\ndone`);

test('redraws of a line that is wider than the terminal erase no other', () => {
  for (const back of ['\x1b[2K\x1b[1A\x1b[2K\x1b[G', '\x1b[F\x1b[J']) {
    assert.equal(wideRedraws(back), `one\ntwo\n${bar(2999, 120)}\ndone`, JSON.stringify(back));
  }
});

test('such redraws lose nothing when they do not erase, though old states stay below', () => {
  const states = [2999, 1].map((step) => bar(step, 120));
  assert.deepEqual(wideRedraws('\r\x1b[A').split('\n'), ['one', 'two', ...states, 'done', bar(0, 120)]);
});

test('nor do they when they take three rows, and more is printed afterwards', () => {
  const raw = `one\r\ntwo\r\n${many(9, (step) => bar(step, 200)).join('\r\x1b[2A')}\r\nall is done`;
  assert.match(modelled(raw), /^one\ntwo\ncopying 8 .*\nall is done$/m);
});

test('a shorter line over an old state leaves a token in that state whole', async () => {
  const state = (step: number): string => `${step}% using ${TOKEN} `.padEnd(120, '.');
  for (const back of ['\r\x1b[A', '\r']) {
    const raw = `one\r\ntwo\r\n${many(3, state).join(back)}\r${back === '\r' ? '' : '\n'}finished all the work\r\n`;
    assert.ok((await emulated(raw)).includes(TOKEN));
    for (const chunkChars of [Infinity, 1]) {
      const text = modelled(raw, chunkChars);
      assert.match(text, /^finished all the work$/m);
      assert.ok(!text.replaceAll(TOKEN, '').includes(TOKEN.slice(-8)), text);
    }
  }
});

test('a line that is printed twice above a wrapped status line costs no other line', () => {
  const printed = ['one', 'retrying', 'retrying', 'retrying later', 'error: a', 'error: a', 'two', 'three'];
  const erase = '\x1b[2K\x1b[1A\x1b[2K\x1b[G';
  const raw = printed.map((line, step) => `${line}\r\n${bar(step, 120)}${erase}`).join('');
  assert.equal(modelled(`${raw}done`), 'one\nretrying\nretrying later\nerror: a\ntwo\nthree\ndone');
});

test('a block of long lines does not pile up once its first line was drawn again unchanged', () => {
  const running = (file: number): string =>
    ` RUNS  packages/storefront/src/cart/${'abcdefgh'[file % 8]}.test.ts`;
  const frame = (step: number): string => many(3, (at) => `${running((step >> 1) + at)}\r\n`).join('');
  const erase = `${'\x1b[2K\x1b[1A'.repeat(3)}\x1b[2K\x1b[G`;
  assert.equal(modelled(`one\r\n${many(100, frame).join(erase)}${erase}done`), 'one\ndone');
});

test('lines that are printed over a wrapped one are all kept', () => {
  const raw = `one\r\ntwo\r\n${bar(0, 200)}\r\x1b[2Athree\x1b[K\r\nfour\x1b[K\r\nfive\x1b[K`;
  assert.deepEqual(modelled(raw).split('\n').sort(), ['five', 'four', 'one', 'three', 'two']);
});

test('long lines that fit the terminal are redrawn in place', async () => {
  const row = (task: number, step: number): string => `layer ${'abc'[task]}: ${bar(step, 50)}`;
  const update = (step: number): string => {
    const rows = 3 - (step % 3);
    return `\x1b[${rows}A\x1b[2K\r${row(step % 3, step)}\r\x1b[${rows}B`;
  };
  const raw = `pulling\r\n${many(3, (task) => `${row(task, 0)}\r\n`).join('')}${many(300, update).join('')}done`;
  assert.equal(modelled(raw), await emulated(raw));
});

test('a line that ConPTY wraps in the bottom row is one line, so a token in it stays whole', async () => {
  const line = `${'x'.repeat(60)} ${TOKEN} ${'y'.repeat(100)}`;
  const wrap = (at: number): string => `\x1b[?25l\r\n\x1b[23;80H\x1b[m${line[at - 1]}`;
  const raw = `${'\r\n'.repeat(23)}${line.slice(0, 80)}${wrap(80)}${line.slice(80, 160)}${wrap(160)}${line.slice(160)}\r\nnext`;
  assert.equal(await emulated(raw), `${line}\nnext`);
  for (const chunkChars of [Infinity, 1]) assert.equal(modelled(raw, chunkChars), `${line}\nnext`);
});

test('a line that readline wraps is one line, so a token in it stays whole', async () => {
  const line = `$ deploy --region eu-west-1 --service checkout --with-the-github-key ${TOKEN} ${'-v '.repeat(30)}.`;
  for (const cols of [30, 68, 69, 80, 100]) {
    const typed = line.replace(new RegExp(`.{${cols}}`, 'g'), '$& \r');
    assert.equal(await emulated(typed, cols), line);
    for (const chunkChars of [Infinity, 1]) {
      assert.equal(modelled(typed, chunkChars), line, `${cols} columns`);
      assert.equal(modelled(`${typed}\r\nnext`, chunkChars), `${line}\nnext`, `${cols} columns`);
    }
  }
});

test('a status line that ends with a space is no wrapped line', async () => {
  for (const raw of [
    'Downloading the first package \rDownloading the second package \r\n',
    '1 of 30 files were copied \r2 of 30 files were copied \r\n',
    'waiting for the database \r\x1b[Kready',
    'alpha.txt is being copied \rbeta-and-more.txt is being copied \rdone',
  ]) {
    assert.equal(modelled(raw), await emulated(raw));
  }
});

test('a long line outlasts the erasing of its last row, and a long status line does not', () => {
  const reasons = ' cannot open the file because'.repeat(4);
  for (const line of [`error:${reasons}`, `we${reasons}`]) {
    for (const back of ['\r\x1b[K', '\x1b[2K\r', '\x1b[2K\x1b[1G', '\r']) {
      assert.equal(modelled(`${line}${back}done\r\nnext`), `${line}\ndone\nnext`);
      assert.equal(modelled(`${line}${back}done`, 1), `${line}\ndone`);
    }
  }
  assert.equal(modelled(`${bar(8, 120)}\r\x1b[Kdone`), 'done');
});

test('a jump on a screen that has scrolled since it was cleared overwrites nothing', () => {
  const rows = many(50, (at) => `row ${at}`);
  assert.equal(modelled(`\x1b[2J\x1b[H${rows.join('\r\n')}\x1b[24;1Hend`), [...rows, 'end'].join('\n'));
});

test('a flood is held in bounded memory, with its start, its errors, its end and a count of the rest', () => {
  const rows = many(200_000, (at) => (at === 90_000 ? 'error: disk full' : `row ${at}`));
  const lines = linesOf(rows.join('\r\n'), 65_536);
  const texts = lines.map(({ text }) => text);
  assert.ok(texts.join('\n').length < 300_000);
  for (const text of ['row 0', 'error: disk full', 'row 199999']) assert.ok(texts.includes(text), text);
  assert.equal(lines.length + lines.reduce((sum, { gap }) => sum + gap, 0), rows.length);
});

test('any input gives text without control characters, wherever its chunks end', () => {
  const pieces = [
    ...'\x1b\x1b[[]\\;?01789AaBbCDdEFGHJKLMXhlmPc@ \r\n\b\t\x07\0\x9b😀字',
    ...['\x1b[', '\x1b[', '\x1b[A', '\x1b[?1049', '999999999', 'long '.repeat(9)],
  ];
  for (let seed = 0; seed < 5000; seed++) {
    const raw = seeded(seed).text(pieces, 60);
    assert.doesNotMatch(modelled(raw), /[^\P{Cc}\n\t]|\p{Cs}/u, `seed ${seed}`);
    assert.doesNotMatch(modelled(raw, 3), /[^\P{Cc}\n\t]|\p{Cs}/u, `seed ${seed}`);
  }
});

test('input made to be slow or large is neither', () => {
  const wide = 'wide '.repeat(30);
  for (const unit of [
    ...['\x1b]', '\x1b[1', '1', '\x1b[2Kx', '\x1b[1K', '\x1b[99999Cx', '\x1b[99999B', '\n', ' ', '\t', '\bx'],
    ...['\x1b[A\x1b[J', '\x1b[99L', 'x\x1b[L', 'x\x1b[99b', '\x1b[99@', '\x1b[H\x1b[2Jx', '\x1b[9;99Hx'],
    ...['\x1b[99Ax\x1b[99B', '\x1b[Ha\x1b[99;1Hb', `\r\x1b[Aa\r\n${wide}\r\x1b[Ab\r\n${wide}`],
  ]) {
    const started = performance.now();
    const lines = linesOf(
      `${wide}\r\n`.repeat(200) + 'x'.repeat(100_000) + unit.repeat(50_000 / unit.length),
      4096,
    );
    assert.ok(performance.now() - started < 5000, JSON.stringify(unit));
    assert.ok(lines.length < 25_000, JSON.stringify(unit));
  }
});
