// Asks git for patches, one for each file, and says in words what a patch cannot show, such as a change of line ends.
import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import { formatHunks, quotedPath, unquotedPath } from '../text/line-diff';
import { linesWithEnds } from '../text/lines';
import { runGit, type Call, type Git } from './run';
import { whoIsWho, type Status } from './status';

/** The changes to one file. */
export interface Patch {
  path: string;
  /** The name before a rename or copy. */
  from?: string;
  isBinary: boolean;
  /** The lines before the first hunk. */
  head: string;
  /** In the file's own encoding, while the names in `head` are UTF-8. */
  hunks: Buffer;
  /** The whole file before the change. Absent where the hunks hold all of it, or there are none. */
  oldBlob?: { git: Git; id: string };
  /** Says in words what the hunks cannot show. */
  note?: string;
}

export type Stage = 'staged' | 'unstaged' | 'in conflict';

export const tooManyChanges = (): BridgeError =>
  new BridgeError(
    'TOO_LARGE',
    `The changes are over ${sizeOf(MAX_BLOCK_BYTES)}. Commit or ignore the largest ones, or pick single files.`,
  );

/** The path in `diff --git a/NAME b/NAME`, `diff --cc NAME` or `* Unmerged path NAME`. */
function pathInTitle(title: string): string {
  const names = title.replace(/^(?:diff --\w+|\* Unmerged path) /, '');
  if (!title.startsWith('diff --git ')) return unquotedPath(names);
  // The two names have the same length, so the second half is one of them even when they hold spaces.
  const secondName = names.slice((names.length + 1) / 2);
  return unquotedPath(secondName).slice('b/'.length);
}

/** Git titles a hunk with an earlier line, cut short. Out of its context, a secret in it would go unmasked. */
const withoutHunkTitles = (hunks: string): string => hunks.replace(/((?:^|\n)@@+ [-+\d, ]+@@+)[^\n]+/g, '$1');

/** From `index fc2306e..1388980 100644`. The ids of a submodule, whose mode is 160000, are those of commits. */
function oldBlobIn(head: string): string | undefined {
  if (/\n(?:new|deleted) file mode /.test(head)) return undefined;
  return /\nindex ([\da-f]+)\.\.[\da-f]+(?: (?!160000)\d+)?\n--- /.exec(head)?.[1];
}

/** `raw` has one character for each byte. */
function parsePatch(git: Git, raw: string): Patch {
  const lastLineEndOfHead = raw.indexOf('\n@@');
  const hunksStart = lastLineEndOfHead < 0 ? raw.length : lastLineEndOfHead + 1;
  const head = Buffer.from(raw.slice(0, hunksStart), 'latin1').toString();
  const hunks = Buffer.from(withoutHunkTitles(raw.slice(hunksStart)), 'latin1');
  const [title = '', ...lines] = head.split('\n');
  const [from, to] = lines
    .flatMap((line) => /^(?:rename|copy) (?:from|to) (.*)/s.exec(line)?.[1] ?? [])
    .map(unquotedPath);
  const id = oldBlobIn(head);
  const oldBlob = id === undefined ? undefined : { git, id };
  const isBinary = head.includes('\nBinary files ');
  return { path: to ?? pathInTitle(title), from, isBinary, head, hunks, oldBlob };
}

function* splitPatches(git: Git, raw: string): Generator<Patch> {
  let start = 0;
  for (const { index } of raw.matchAll(/\n(?:diff --(?:git|cc) |\* Unmerged path )/g)) {
    yield parsePatch(git, raw.slice(start, index + 1));
    start = index + 1;
  }
  if (raw) yield parsePatch(git, raw.slice(start));
}

/** These override whatever in the user's configuration would change the format or run a program. */
const PLAIN_FORMAT = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--submodule=short',
  '--find-renames',
  '--relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

/** A git command that prints patches, with its options. */
type Command = ['diff' | 'show', ...string[]];

const callOf = (git: Git, [name, ...options]: Command): Call => [
  git,
  name,
  ...PLAIN_FORMAT,
  ...options,
  '--',
  '.',
];

async function diff(git: Git, command: Command): Promise<Iterable<Patch>> {
  try {
    const output = await runGit(...callOf(git, command));
    return splitPatches(git, output.toString('latin1'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw tooManyChanges();
    throw error;
  }
}

/** `from LF to CRLF` when some line is removed and added again with the other line end. Otherwise nothing. */
function changeOfLineEnds(hunks: Buffer): string | undefined {
  if (!hunks.includes('\r\n')) return undefined;
  // A last line that had no end at all gains one when text is added after it, which changes no other line's.
  const lines = hunks
    .toString('latin1')
    .split('\n')
    .filter((_, index, all) => !all[index + 1]?.startsWith('\\'));
  const textsWith = (sign: string): Set<string> =>
    new Set(lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1)));
  const removed = textsWith('-');
  const added = textsWith('+');
  const toCrlf = [...removed].some((text) => added.has(`${text}\r`));
  const toLf = [...added].some((text) => removed.has(`${text}\r`));
  if (toCrlf && toLf) return 'between LF and CRLF';
  if (toCrlf) return 'from LF to CRLF';
  return toLf ? 'from CRLF to LF' : undefined;
}

/** A change of line ends makes every line differ from an equal one. It is said in words, and the rest is shown. */
async function* readableDiff(git: Git, command: Command): AsyncGenerator<Patch> {
  let otherChanges: Map<string, Patch> | undefined;
  for (const patch of await diff(git, command)) {
    const change = changeOfLineEnds(patch.hunks);
    if (!change) {
      yield patch;
      continue;
    }
    otherChanges ??= new Map(
      Array.from(await diff(git, [...command, '--ignore-cr-at-eol']), (other) => [other.path, other]),
    );
    const hunks = otherChanges.get(patch.path)?.hunks ?? Buffer.alloc(0);
    const note =
      hunks.length > 0
        ? `Line ends changed ${change}, which is not shown below.`
        : `Only line ends changed, ${change}.`;
    yield { ...patch, hunks, note };
  }
}

const COMMANDS: Record<Stage, Command> = {
  'in conflict': ['diff', 'HEAD'],
  staged: ['diff', '--cached'],
  // A submodule's own changes are asked of it separately.
  unstaged: ['diff', '--ignore-submodules=dirty'],
};

/** Those that have changes. Git is not asked about the others. */
export function stagesIn({ conflicts, staged, modified }: Status): Stage[] {
  const changes = { 'in conflict': conflicts, staged, unstaged: modified };
  return (['in conflict', 'staged', 'unstaged'] as const).filter((stage) => changes[stage].length > 0);
}

/** What `patchesOf` will ask. */
export const callForStage = (git: Git, stage: Stage): Call => callOf(git, COMMANDS[stage]);

const onlyNote = (path: string, note: string): Patch => ({
  path,
  isBinary: false,
  head: '',
  hunks: Buffer.alloc(0),
  note,
});

/** Git's own patch of a conflict leaves out whatever agrees with either side, so each is compared with HEAD. */
async function* conflictPatches(git: Git, { conflicts, operation }: Status): AsyncGenerator<Patch, void> {
  const byPath = new Map<string, Patch | undefined>(conflicts.map(({ path }) => [path, undefined]));
  for await (const patch of readableDiff(git, COMMANDS['in conflict'])) {
    if (byPath.has(patch.path)) byPath.set(patch.path, patch);
  }
  for (const { path, sides } of conflicts) {
    const patch = byPath.get(path);
    const state = patch ? 'This is the file now, against HEAD (us).' : 'The file is now as in HEAD (us).';
    const note = [`Conflict: ${sides}.`, whoIsWho(operation), state, patch?.note].filter(Boolean).join(' ');
    yield patch ? { ...patch, note } : onlyNote(path, note);
  }
}

/** For a modified file with no patch, as when `core.autocrlf` undoes its only change. */
const NO_CHANGE = 'Git lists it as modified, but would commit no change. Usually only its line ends differ.';

/** Each patch is parsed when it is asked for, so that the caller can pace the work. */
export async function* patchesOf(git: Git, stage: Stage, status: Status): AsyncGenerator<Patch> {
  if (stage === 'in conflict') return yield* conflictPatches(git, status);
  const conflicted = new Set(status.conflicts.map(({ path }) => path));
  const untold = new Set(stage === 'unstaged' ? status.modified : []);
  for await (const patch of readableDiff(git, COMMANDS[stage])) {
    untold.delete(patch.path);
    if (!conflicted.has(patch.path)) yield patch;
  }
  for (const path of untold) {
    if (!status.nested.includes(path)) yield onlyNote(path, NO_CHANGE);
  }
}

/** From a commit to the working tree. */
export const patchesSince = (git: Git, hash: string): AsyncGenerator<Patch> =>
  readableDiff(git, ['diff', '--ignore-submodules=dirty', hash]);

/** A merge's patches are what it brought to the branch that it was made on. */
export const patchesOfCommit = (git: Git, hash: string, firstParent?: string): AsyncGenerator<Patch> =>
  readableDiff(
    git,
    firstParent ? ['diff', firstParent, hash] : ['show', '--format=', '--no-show-signature', '--root', hash],
  );

/** Git has no diff for an untracked file, so this writes the one that it would give once the file is added. */
export function newFilePatch(path: string, text: string): string {
  const oldName = quotedPath(`a/${path}`);
  const newName = quotedPath(`b/${path}`);
  const head = `diff --git ${oldName} ${newName}\nnew file mode 100644\n`;
  if (text === '') return head;
  const lines = linesWithEnds(text);
  const all = { from: 0, to: 0, newFrom: 0, newTo: lines.length };
  return `${head}--- /dev/null\n+++ ${newName}\n${formatHunks([all], all, [], lines)}`;
}

/** Git ends a line only at LF. The lines that a lone CR starts get the sign of the line that they are part of. */
export function withSignAfterCr(hunks: string): string {
  if (!/\r(?!\n)/.test(hunks)) return hunks;
  const lines = hunks.split('\n').map((line) => line.replace(/\r(?!$)/g, `\n${line.charAt(0)}`));
  return lines.join('\n');
}

/** A byte order mark cannot be seen, so the first line would be removed and added again for no visible reason. */
export function changeOfByteOrderMark(hunks: string): string | undefined {
  const wasThere = hunks.includes('\n-\uFEFF');
  const isThere = hunks.includes('\n+\uFEFF');
  const isOneSided = /^@@ (?:-0,0|\S+ \+0,0) /.test(hunks);
  if (wasThere === isThere || isOneSided) return undefined;
  return `A byte order mark was ${isThere ? 'added' : 'removed'}.`;
}
