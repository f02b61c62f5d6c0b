// A patch hides whatever either whole version of its file hides. A hunk shows too little to tell a secret by: the
// `name: DB_PASSWORD` or the `kind: Secret` may be out of view, or may be the very line that the patch removes.
import { messageOf } from '../../src-shared/errors';
import { endOfLine } from '../../src-shared/text';
import type { Job } from '../pace';
import { findSecrets } from '../secrets/find-secrets';
import { inOrderAndApart, type Secret } from '../secrets/secret';
import { hiddenIn, placesOf, type Hidden } from '../secrets/versions';
import { linesWithEnds, toLf } from '../text/lines';
import { formatNotebook, parseNotebook } from '../workspace/notebook';
import type { Patch } from './patches';
import { askAhead, runGit, type Call, type Git } from './run';

/** `text` has LF line ends, and the paths are as the user is told them. */
export interface PatchText extends Pick<Patch, 'path' | 'from' | 'oldBlob'> {
  text: string;
  credentialFile?: string;
}

/**
 * The patches of one block. They are read together, since one may hide what another would show: a staged change
 * renames `DB_PASSWORD`, and an unstaged one has its value as context.
 */
export class PatchSecrets {
  private readonly patchesByGit = new Map<Git | undefined, PatchText[]>();
  private readonly found = new Map<PatchText, Secret[] | Error>();
  private readonly hiddenByPath = new Map<string, Hidden>();
  /** Git may tell a move as one file that is deleted and one that is new, so each kind hides the other's values. */
  private readonly hiddenByState: Record<NewOrDeleted, Hidden> = { new: new Map(), deleted: new Map() };
  private allRead?: Promise<void>;

  constructor(private readonly job: Job) {}

  /** Gives the function that finds its secrets, to be called once all patches are added. Until then nothing is read. */
  add(patch: PatchText): () => Promise<Secret[]> {
    const git = patch.oldBlob?.git;
    if (!this.patchesByGit.has(git)) this.patchesByGit.set(git, []);
    this.patchesByGit.get(git)?.push(patch);
    return () => this.secretsOf(patch);
  }

  /** What any version of a file hides. It is filled when the first patch is masked. */
  hiddenAt(path: string): Hidden {
    const hidden = this.hiddenByPath.get(path) ?? new Map<string, number>();
    this.hiddenByPath.set(path, hidden);
    return hidden;
  }

  private async secretsOf(patch: PatchText): Promise<Secret[]> {
    await (this.allRead ??= this.readAll());
    const own = this.found.get(patch) ?? [];
    if (own instanceof Error) throw own;
    const { text, path } = patch;
    const state = stateOf(text);
    const sought = [this.hiddenAt(path)];
    if (state) sought.push(this.hiddenByState[state === 'new' ? 'deleted' : 'new']);
    const secrets = [own];
    for (const hidden of sought) secrets.push(placesOf(hidden, text));
    const hunksStart = startOfHunks(text);
    return inOrderAndApart(secrets.flat().filter(({ start }) => start >= hunksStart));
  }

  private async readAll(): Promise<void> {
    const groups = [...this.patchesByGit];
    await askAhead(
      groups.flatMap(([git, patches]) => (git ? [callForBlobs(git, idsOf(patches))] : [])),
      this.job,
    );
    for (const [git, patches] of groups) {
      const blobs = git && blobsOf(git, idsOf(patches));
      for (const patch of patches) {
        try {
          const old = (await blobs?.next())?.value ?? Buffer.alloc(0);
          this.found.set(patch, old instanceof Error ? old : await this.read(patch, old));
        } catch (error) {
          this.job.signal.throwIfAborted();
          this.found.set(patch, new Error(messageOf(error)));
        }
      }
    }
  }

  private async read(patch: PatchText, old: Buffer): Promise<Secret[]> {
    const { credentialFile } = patch;
    const state = stateOf(patch.text);
    const [before, after] = versionsOf(patch.text, old);
    const found: Secret[][] = [];
    for (const { text, shown, path } of [
      { ...before, path: patch.from ?? patch.path },
      { ...after, path: patch.path },
    ]) {
      await this.job.pause();
      const secrets = findSecrets(text, { path, credentialFile });
      found.push(shownOf(secrets, shown));
      const hidden = hiddenIn(text, secrets, credentialFile !== undefined);
      for (const [sought, lead] of [...hidden, ...hiddenInCells(text, path)]) {
        this.hiddenAt(patch.path).set(sought, lead);
        if (state) this.hiddenByState[state].set(sought, lead);
      }
    }
    return found.flat();
  }
}

type NewOrDeleted = 'new' | 'deleted';

const stateOf = (patch: string): NewOrDeleted | undefined =>
  /^.*\n(new|deleted) file mode /.exec(patch)?.[1] as NewOrDeleted | undefined;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A notebook's block gives its cells, and its patch the JSON, where `password = "tulip"` is one string of many. */
function hiddenInCells(json: string, path: string): [string, number][] {
  const notebook = path.endsWith('.ipynb') ? parseNotebook(json) : undefined;
  if (!notebook) return [];
  const { text } = formatNotebook(notebook);
  const hidden = hiddenIn(text, findSecrets(text, { path }));
  return Array.from(hidden, ([sought, lead]) => [inJson(sought), inJson(sought.slice(0, lead)).length]);
}

const idsOf = (patches: PatchText[]): string[] => patches.flatMap(({ oldBlob }) => oldBlob?.id ?? []);

const callForBlobs = (git: Git, ids: string[]): Call => [
  { ...git, input: `${ids.join('\n')}\n` },
  'cat-file',
  '--batch',
];

/**
 * Reads many files from git's store with few processes. For each id in turn, it gives the bytes or why there
 * are none.
 */
export async function* blobsOf(git: Git, ids: string[]): AsyncGenerator<Buffer | Error, void> {
  let output: Buffer;
  try {
    output = await runGit(...callForBlobs(git, ids));
  } catch (error) {
    const isTooMuch = (error as NodeJS.ErrnoException).code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
    if (isTooMuch && ids.length > 1) {
      yield* blobsOf(git, ids.slice(0, ids.length / 2));
      yield* blobsOf(git, ids.slice(ids.length / 2));
    } else {
      yield* ids.map(() => new Error(isTooMuch ? 'it is too large' : `git failed: ${messageOf(error)}`));
    }
    return;
  }
  // Each is `19d9cc8… blob 7` and its bytes, or `19d9cc8 missing`, with a line end after every part.
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1;
    const size = / blob (\d+)\n/.exec(output.toString('latin1', at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    yield size ? output.subarray(start, at - 1) : new Error(`git lacks its earlier version, ${id}`);
  }
}

/** A line of a version that the patch shows. It stands `shift` characters further on there. */
interface ShownLine {
  start: number;
  end: number;
  shift: number;
}

interface WholeVersion {
  text: string;
  shown: ShownLine[];
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? /;
const BOM = '\uFEFF';

/** Where the head of a patch ends. */
const startOfHunks = (patch: string): number => patch.indexOf('\n@@ ') + 1 || patch.length;

/**
 * Rebuilds the two whole texts that a patch lies between. The new one is the old one with the hunks applied, and not
 * the file on the disk, which git's filters and `core.autocrlf` may set apart, and which may have changed since.
 *
 * `patch` has LF line ends. `old` is needed only between the hunks, so it is empty for a new or a deleted file. It is
 * read as UTF-8 whatever its encoding: those lines are not shown, and the names that mark a secret are ASCII.
 */
function versionsOf(patch: string, old: Buffer): [before: WholeVersion, after: WholeVersion] {
  const before: WholeVersion = { text: '', shown: [] };
  const after: WholeVersion = { text: '', shown: [] };
  const oldLines = linesWithEnds(old.toString('utf8'));
  let passed = 0;

  function addUnchanged(upTo?: number): void {
    const text = toLf(oldLines.slice(passed, upTo).join(''));
    for (const version of [before, after]) version.text += text.startsWith(BOM) ? text.slice(1) : text;
  }

  for (let at = startOfHunks(patch); at < patch.length; at = endOfLine(patch, at) + 1) {
    const line = patch.slice(at, endOfLine(patch, at));
    const header = HUNK_HEADER.exec(line);
    if (header) {
      const length = Number(header[2] ?? 1);
      // An empty range is named by the line before it.
      const first = Number(header[1]) - (length > 0 ? 1 : 0);
      addUnchanged(first);
      passed = first + length;
    } else if (!line.startsWith('\\')) {
      if (!line.startsWith('+')) addShown(before, line, at);
      if (!line.startsWith('-')) addShown(after, line, at);
    }
  }
  addUnchanged();
  return [before, after];
}

function addShown(version: WholeVersion, line: string, offsetInPatch: number): void {
  const skipped = line.startsWith(BOM, 1) ? 2 : 1;
  const text = line.slice(skipped);
  const start = version.text.length;
  version.shown.push({ start, end: start + text.length, shift: offsetInPatch + skipped - start });
  version.text += `${text}\n`;
}

/** The parts of a version's secrets that lie on these lines, with their offsets in the patch. Both are in order. */
function shownOf(secrets: Secret[], lines: ShownLine[]): Secret[] {
  const parts: Secret[] = [];
  let first = 0;
  for (const { start, end, kind } of secrets) {
    while ((lines[first]?.end ?? Infinity) <= start) first++;
    for (let at = first, line = lines[at]; line && line.start < end; line = lines[++at]) {
      const part = {
        start: Math.max(start, line.start) + line.shift,
        end: Math.min(end, line.end) + line.shift,
        kind,
      };
      if (part.start < part.end) parts.push(part);
    }
  }
  return parts;
}
