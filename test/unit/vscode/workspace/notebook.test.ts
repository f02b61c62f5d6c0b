import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSecrets } from '../../../../src-vscode/secrets/find-secrets';
import { maskSecrets } from '../../../../src-vscode/secrets/secret';
import { formatNotebook, parseNotebook } from '../../../../src-vscode/workspace/notebook';
import { TOKEN } from '../../../rig/token';

const parse = (cells, metadata = {}) => parseNotebook(JSON.stringify({ cells, metadata }));
const shown = (output) =>
  formatNotebook(parse([{ cell_type: 'code', outputs: [output] }])).text.split('[output]\n')[1];

test('a notebook gives its cells and their text outputs', () => {
  const notebook = parse([
    { cell_type: 'markdown', source: '# Title' },
    {
      cell_type: 'code',
      source: ['a = 1\n', 'a'],
      outputs: [{ data: { 'text/html': '<b>', 'text/plain': ['1'] } }],
    },
  ]);
  assert.equal(
    formatNotebook(notebook).text,
    '# %% [markdown]\n# Title\n\n# %%\na = 1\na\n\n# %% [output]\n1',
  );
});

test('an image or a widget becomes a placeholder', () => {
  assert.equal(
    shown({ data: { 'text/plain': '<Figure>', 'image/png': 'A'.repeat(2 ** 20) } }),
    '[image/png output left out]',
  );
  assert.equal(shown({ data: { 'application/json': { a: 1 } } }), '[application/json output left out]');
});

test('a traceback loses its colours', () => {
  assert.equal(shown({ traceback: ['\x1b[0;31mKeyError\x1b[0m', 'line 1'] }), 'KeyError\nline 1');
});

const lines = (length, make) => Array.from({ length }, (_, at) => make(at));
const cutOf = (output) => formatNotebook(parse([{ cell_type: 'code', outputs: [output] }])).cut;

test('a progress bar leaves its final state, also when it came in pieces, and that is no cut', () => {
  const states = lines(3001, (at) => `\r${Math.floor(at / 30)}%|███| ${at}/3000`);
  assert.equal(shown({ name: 'stderr', text: states }), '100%|███| 3000/3000');
  const outputs = [...states.map((text) => ({ name: 'stderr', text })), { name: 'stdout', text: 'done' }];
  assert.deepEqual(formatNotebook(parse([{ cell_type: 'code', source: 'fit()', outputs }])), {
    text: '# %%\nfit()\n\n# %% [output]\n100%|███| 3000/3000\n\n# %% [output]\ndone',
    cut: undefined,
  });
});

const shownOpen = (text) =>
  formatNotebook({
    language: 'python',
    isFromEditor: true,
    cells: [{ kind: 'code', source: '', outputs: [{ 'application/vnd.code.notebook.stdout': text }] }],
  }).text.split('[output]\n')[1];

test('the line breaks that VS Code puts between a bar’s states are ignored, and those of Windows are not', () => {
  assert.equal(shownOpen('\r\n 10%|█  |\r\n 50%|██ |\r\n100%|███|\ndone'), '100%|███|\ndone');
  assert.equal(shownOpen('epoch 1: 90%\r\nepoch 2: 91%\r\n'), 'epoch 1: 90%\nepoch 2: 91%');
  assert.equal(shownOpen('\r1/3 [=>....]\n\r2/3 [===>..]\n\r3/3 [======]\n'), '3/3 [======]');
});

test('a finished bar, a line with another label and any line of a saved notebook are kept', () => {
  for (const text of [
    lines(3, (at) => `\rEpoch ${at}: loss 0.${9 - at} accuracy 8${at}%\n`),
    lines(3, (at) => `\r  0%|   | 0/10 [loss=1.0]\r100%|███| 10/10 [loss=0.${at}]\n`),
    ['\rloading\r\n', 'fold 1 accuracy 81%\r\n', 'fold 2 accuracy 85%\r\n'],
  ]) {
    assert.equal(shownOpen(text.join('')).split('\n').length, 3, text[1]);
  }
  assert.equal(shown({ text: '\raccuracy 81%\n\raccuracy 85%\n' }), 'accuracy 81%\naccuracy 85%');
});

test('an error in the middle of a long stream is kept, however many warnings come before it', () => {
  const text = lines(400, (at) => (at === 200 ? 'ERROR: no torch\n' : `WARNING: step ${at} is slow\n`));
  assert.match(shown({ text }), /^WARNING: step 0 [^]*\nERROR: no torch\n[^]*step 399 is slow$/);
});

test('an output that is left out counts as cut, unless it is an image or has a text of its own', () => {
  for (const data of [
    { 'text/html': '<b>' },
    { 'application/json': {} },
    { 'text/html': '<b>', 'text/plain': '<IPython.core.display.HTML object>' },
  ]) {
    assert.equal(cutOf({ data }), 'part of 1 cell output');
  }
  assert.equal(cutOf({ data: { 'image/png': '' } }), undefined);
  assert.equal(cutOf({ data: { 'text/html': '<b>', 'text/plain': '1' } }), undefined);
});

test('one long line gives its start, and the text and the chip say that more is missing', () => {
  const output = { text: 'x'.repeat(80_000) };
  assert.equal(shown(output), `${'x'.repeat(800)} [79,200 more characters left out]`);
  assert.equal(cutOf(output), 'part of 1 cell output');
  assert.equal(shown({ text: 'x'.repeat(1900) }), 'x'.repeat(1900));
});

test('a long log gives its start and its end', () => {
  const text = shown({ text: lines(30_000, (at) => `epoch ${at}\n`) });
  assert.match(text, /^epoch 0\n[^]*\n\[29,\d+ lines left out\]\n[^]*\nepoch 29999$/);
  assert.ok(text.length < 2100);
});

test('only the ends of a huge output are read, and the text says so', () => {
  const text = shown({ text: `start\n${'a row of a log\n'.repeat(1_000_000)}end` });
  assert.match(text, /^start\n[^]*\[left out: the middle of an output of 15,000,009 characters\][^]*\nend$/);
});

const FRAMES = lines(200, (at) => `File lib.py:${at}, in step_${at}()\n---> ${at} step_${at + 1}()`);
const TRACEBACK = ['\x1b[31mKeyError\x1b[0m   Traceback (most recent call last)', ...FRAMES];
const openError = (error) =>
  formatNotebook({
    language: 'python',
    cells: [
      {
        kind: 'code',
        source: '',
        outputs: [{ 'application/vnd.code.notebook.error': JSON.stringify(error) }],
      },
    ],
  });

test('a long traceback gives the error and the last frames, saved or open', () => {
  const traceback = [...TRACEBACK, "\x1b[31mKeyError\x1b[0m: 'price'"];
  const saved = shown({ ename: 'KeyError', evalue: "'price'", traceback });
  assert.match(saved, /^\[\d+ lines left out\]\n[^]*---> 199 step_200\(\)\nKeyError: 'price'$/);
  const open = openError({ name: 'KeyError', message: "'price'", stack: traceback.join('\n') });
  assert.deepEqual(open, { text: `# %%\n\n\n# %% [output]\n${saved}`, cut: 'part of 1 cell output' });
});

test('an error is shown although its message is long, comes first, or is not in its traceback', () => {
  const message = lines(500, (at) => `column ${at} is missing`).join('\n');
  const long = shown({
    ename: 'KeyError',
    evalue: message,
    traceback: [...TRACEBACK, `KeyError: ${message}`],
  });
  assert.match(long, /step_200\(\)\nKeyError: column 0 is missing\n/);
  const stack = ['TypeError: no price', ...lines(300, (at) => `    at step${at} (a.js:1:1)`)].join('\n');
  assert.match(
    openError({ name: 'TypeError', message: 'no price', stack }).text,
    /TypeError: no price\n +at step0 /,
  );
  assert.equal(shown({ ename: 'ERROR', evalue: 'no price', traceback: [] }), 'ERROR: no price');
});

test('a cut leaves no part of a secret, wherever it falls', () => {
  for (const secret of [TOKEN, 'postgres://app:tulip9Lantern@db.internal/shop']) {
    for (let before = 740; before < 801; before++) {
      const text = shown({ text: `${'x'.repeat(before)} ${secret} ${'y'.repeat(5000)}` });
      assert.doesNotMatch(maskSecrets(text, findSecrets(text)), /_a1|:tu/, `after ${before}`);
    }
  }
  const edge = (word) => `-----${word} RSA PRIVATE KEY-----`;
  const key = [edge('BEGIN'), ...Array(50).fill('MIIEow9BAAKC7QEA'.repeat(4)), edge('END')].join('\n');
  const text = shown({ text: key });
  assert.doesNotMatch(maskSecrets(text, findSecrets(text)), /MIIE/);
});

test('the language is the kernel’s', () => {
  assert.equal(parse([], { language_info: { name: 'julia' } }).language, 'julia');
  assert.equal(parse([], { kernelspec: { language: 'R' } }).language, 'R');
  assert.equal(parse([], null).language, 'python');
});

test('other text is no notebook, and odd cells do not fail the rest', () => {
  for (const text of ['', '<<<<<<< HEAD', 'null', '{"worksheets":[]}'])
    assert.equal(parseNotebook(text), undefined);
  const cells = [
    null,
    { source: 5, outputs: [null, { data: {} }] },
    { cell_type: 'code', source: 'ok', outputs: 1 },
  ];
  assert.match(formatNotebook(parse(cells)).text, /# %%\nok$/);
});
