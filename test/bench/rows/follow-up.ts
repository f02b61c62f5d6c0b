import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { git, project } from '../../rig/files';
import { seeded } from '../../rig/random';
import { sourceFiles } from '../folders';
import { atMost, inTurns, ms, number, timed, under } from '../measure';

const FILES = 3000;
const COMMITS = 50_000;
const MB = 1024 * 1024;

export async function* changes({ show, client, watch }) {
  const files = sourceFiles(FILES);
  const root = project(files);
  const uri = await show(root);
  const { metadata } = await client.block({ kind: 'codebase', uri });
  const blockIds = [metadata.unique_block_id];
  const edited = Object.keys(files).find((name) => name.endsWith('.ts') && files[name].length > 4000);
  fs.appendFileSync(path.join(root, edited), '\n// One more line.\n');
  const [packing, asking, marking] = await inTurns(
    9,
    () => timed(() => client.block({ kind: 'codebase', uri })),
    async () => {
      let block;
      const { time } = await watch(
        '@changes',
        async () => (block = await client.block({ kind: 'changes', blockIds })),
      );
      assert.ok(block.files === 1 && block.text.includes('\n+// One more line.\n'), block.text);
      return time;
    },
    () => timed(() => client.ask('compare_sent', { blockIds })),
  );
  yield atMost(
    `@changes over ${number(FILES)} sent files, one edited`,
    asking,
    ['packing them', packing],
    0.5,
  );
  yield { work: 'Marking those files as sent, at each @', ours: ms(marking) };
}

/** A megabyte of lines that `line` makes. */
function megabyteOf(line) {
  let text = '';
  for (let at = 0; text.length < MB - 100; at++) text += `${line(at)}\n`;
  return text;
}

export async function* lineDiff({ show, client, probe }) {
  const { int } = seeded(1);
  const PAIRS = {
    'nothing in common': ['old', 'new'].map((side) =>
      megabyteOf((at) => `const ${side}${at} = compute(${at});`),
    ),
    'nothing in common, in short lines': ['a', 'b'].map((side) => megabyteOf((at) => side + at.toString(36))),
    'two lines in random order': [0, 1].map(() => megabyteOf(() => 'xy'[int(2)])),
  };
  const root = project({});
  const uri = `${await show(root)}/big.txt`;
  for (const [name, [before, after]] of Object.entries(PAIRS)) {
    let stall = 0;
    for (let round = 0; round < 3; round++) {
      fs.writeFileSync(path.join(root, 'big.txt'), before);
      const { metadata } = await client.block({ kind: 'file', uri });
      fs.writeFileSync(path.join(root, 'big.txt'), after);
      await probe('watch');
      const { text } = await client.block({ kind: 'changes', blockIds: [metadata.unique_block_id] });
      stall = Math.max(stall, (await probe('report')).stall);
      assert.ok(text.includes(after), 'The file goes whole.');
    }
    yield under(`Longest stall: the diff of two 1 MB files with ${name}`, stall, 100, ms);
  }
}

function longHistory() {
  const root = project({});
  git(root, 'init');
  const { pick } = seeded(1);
  const WORDS = [
    'Add',
    'fix',
    'the',
    'cart',
    'parser',
    'cache',
    'for',
    'slow',
    'login',
    'tests',
    'retry',
    'docs',
  ];
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: COMMITS }, (_, at) => {
    const subject =
      at === 10 ? 'Introduce the quokka' : Array.from({ length: 6 }, () => pick(WORDS)).join(' ');
    const committer = `committer test <test@example.test> ${1_500_000_000 + at * 600} +0000`;
    return `commit refs/heads/main\n${committer}\n${data(subject)}M 100644 inline ${at % 100}.txt\n${data(`${at}`)}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: commits.join('') });
  git(root, 'reset', '--hard');
  return root;
}

export async function* commits({ show, client, watch, probe }) {
  const root = longHistory();
  await show(root);
  for (const [what, words, expected] of [
    ['a word of one early commit', ['quokka'], 1],
    ['two common words', ['slow', 'login'], 50],
    ['no words', [], 50],
  ] as const) {
    const greps = words.map((word) => `--grep=${word}`);
    const args = [
      '-C',
      root,
      'log',
      '-50',
      '--format=%H %an %ad %B',
      '-F',
      '-i',
      '--all-match',
      ...greps,
      '--branches',
    ];
    const [ours, theirs] = await inTurns(
      9,
      async () => {
        let items;
        const { time } = await watch(
          '@commit:',
          async () => (items = await client.search(`commit:${words.join(' ')}`)),
        );
        assert.equal(items.length, expected);
        return time;
      },
      () => probe('git', JSON.stringify(args)),
    );
    yield atMost(`@commit: with ${what}, ${number(COMMITS)} commits`, ours, ['git log', theirs], 2);
  }
}
