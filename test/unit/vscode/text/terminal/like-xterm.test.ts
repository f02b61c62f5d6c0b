// The model against the emulator that VS Code's own terminal is built on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../../../rig/random';
import { emulated, many, modelled, recording } from './terminals';

/** The emulator turns a tab into spaces. */
const withoutTabs = (text: string): string =>
  text.replace(/[^\t\n]*\t/g, (run) => run.slice(0, -1).padEnd(Math.ceil(run.length / 8) * 8));

for (const tool of 'npm pip pytest cargo node-test node-tap jest vitest mocha go tsc'.split(' ')) {
  test(`a recording of ${tool} reads as in the emulator, wherever its chunks end`, async () => {
    const raw = recording(tool);
    const expected = await emulated(raw);
    for (const chunkChars of [Infinity, 1, 7]) assert.equal(withoutTabs(modelled(raw, chunkChars)), expected);
  });
}

test('a recording of top gives its last screen, and what was printed before and after', async () => {
  const [before, note, ...screen] = modelled(recording('top')).split('\n');
  assert.equal(before, 'before');
  assert.match(note, /left out: earlier states/);
  // top leaves by jumping past the last row, which only the emulator knows.
  assert.equal(screen.join('\n').replace('\nafter', 'after'), await emulated(recording('top')));
});

test('any edits to lines that do not wrap read as in the emulator', async () => {
  const words = ['ab', 'cde ', 'f'];
  const moves = ['\r', '\r\n', '\r\n', '\b', '\x1b[2D', '\x1b[C', '\x1b[3G', '\x1b[A', '\x1b[2F', '\x1b[31m'];
  const edits = ['\x1b[K', '\x1b[1K', '\x1b[2K', '\x1b[J', '\x1b[2X', '\x1b[P', '\x1b[L', '\x1b[M'];
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const raw = many(15, () => `${random.text([...words, ...words, ...moves, ...edits], 4)}\x1b[2G`).join('');
    assert.equal(modelled(raw, 1 + random.int(9)), await emulated(raw, 80, 60), `seed ${seed}`);
  }
});

/** The ways in which programs take back the rows that they drew. */
const ERASERS = [
  (rows: number) => `${'\x1b[2K\x1b[1A'.repeat(rows - 1)}\x1b[2K\x1b[G`,
  (rows: number) => `\r${rows > 1 ? `\x1b[${rows - 1}A` : ''}\x1b[J`,
  (rows: number) => `\r${'\x1b[A'.repeat(rows - 1)}\x1b[0J`,
];

test('at any width, redraws of wrapped lines lose no line that the emulator shows, and leave few more', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const cols = 40 + random.int(120);
    const erase = random.pick(ERASERS);
    const widths = many(1 + random.int(3), () => 25 + random.int(250));
    const [start, end] = [random.pick([[], ['']]), random.pick([[], ['']])];
    let raw = 'first line\r\nwarning: second line\r\n';
    for (let step = 0; step < 30; step++) {
      if (random.int(4) === 0) raw += `ok ${step}${' word'.repeat(random.int(2) * random.int(30))}\r\n`;
      const frame = [
        ...start,
        ...widths.map((width, task) => `task ${task} ${step}% `.padEnd(width, '.')),
        ...end,
      ];
      const rows = frame.reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / cols)), 0);
      raw += frame.join('\r\n') + erase(rows);
    }
    raw += 'done';
    const printed = raw.match(/ok \d/g)?.length ?? 0;
    const expected = (await emulated(raw, cols, 50)).split('\n');
    const actual = modelled(raw).split('\n');
    assert.deepEqual(
      actual.filter((line) => line && !line.startsWith('task')),
      expected,
      `seed ${seed}`,
    );
    assert.ok(actual.length - expected.length <= (printed + 1) * (widths.length + 1), `seed ${seed}`);
  }
});

const lines = (length: number, label: string): string => many(length, (at) => `${label} ${at}\r\n`).join('');

async function assertNoLineIsLost(raw: string, rows = 24): Promise<void> {
  const real = (await emulated(raw, 80, rows)).split('\n').filter(Boolean);
  const kept = modelled(raw).split('\n');
  for (const line of real) assert.ok(kept.includes(line), `lost ${line}`);
  for (const line of kept) assert.ok(line.startsWith('[left out') || raw.includes(line), `invented ${line}`);
}

test('a second clear or jump to the top loses no line that had scrolled off', async () => {
  const clear = '\x1b[H\x1b[2J';
  await assertNoLineIsLost(`${clear}step 1\r\n${lines(72, 'line')}${clear}step 2`);
  await assertNoLineIsLost(`${clear}${lines(20, 'line')}\x1b[2J\x1b[Hstep 2`, 12);
  const vite = `${'\r\n'.repeat(22)}\x1b[1;1H\x1b[0J`;
  await assertNoLineIsLost(`${vite}${lines(40, 'error')}${vite}${lines(40, 'other')}${vite}hmr update`);
  const repaint = many(23, (at) => `log ${37 + at}\x1b[K\r\n`).join('');
  await assertNoLineIsLost(`${clear}${lines(60, 'log')}\x1b[H${repaint}end`);
  await assertNoLineIsLost(`${clear}${lines(60, 'log')}\x1b7\x1b[Hstatus 60%\x1b[K\x1b8end`);
});

test('a screen that is repainted does not pile up', () => {
  const tall = (step: number): string => many(50, (at) => `job ${at}: ${step}\x1b[K`).join('\r\n');
  assert.equal(modelled(many(9, (step) => `\x1b[H${tall(step)}`).join('')).split('\n').length, 51);
  const tables = many(90, (step) => `\x1b[2J\x1b[H${lines(15, `state ${step} of job`)}`).join('');
  assert.ok(modelled(tables).split('\n').length <= 31);
});

test('rows that are padded to the terminal’s width are redrawn in place, as docker does', async () => {
  const time = (step: number): string => `${(step / 10).toFixed(1)}s`;
  const row = (text: string, step: number): string => `${text.padEnd(114)}${time(step)}\r\n`;
  const build = (step: number): string =>
    `${`[+] Building ${time(step)} (2/5)`.padEnd(119)}\r\n` +
    many(3, (at) => row(` => [${at}/5] RUN step ${'abc'[at]}`, at < 2 ? 1 : step)).join('');
  const compose = (step: number): string =>
    `[+] Running 0/3\r\n${many(3, (at) => row(` Container ${'abc'[at]}  Starting`, step)).join('')}`;
  for (const frame of [build, compose]) {
    const raw = lines(3, 'real') + many(200, frame).join(`${'\x1b[1A'.repeat(4)}\x1b[0G`);
    assert.equal(modelled(raw), await emulated(raw, 120));
  }
});

test('a redraw that wraps in a very narrow terminal erases no other line', async () => {
  const frames = ['alpha', 'beta', 'gamma', 'delta'].map((name) => `fetching package ${name} from the net`);
  const raw = lines(6, 'real') + frames.join(ERASERS[0](2));
  assert.equal(modelled(raw), await emulated(raw, 30));
});
