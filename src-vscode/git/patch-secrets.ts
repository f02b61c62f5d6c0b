// A patch hides whatever either whole version of its file hides. A hunk shows too little to tell a secret by: the
// `name: DB_PASSWORD` or the `kind: Secret` may be out of view, or may be the very line that the patch removes.
import { messageOf } from '../../src-shared/errors';
import type { Job } from '../pace';
import { findSecrets, inOrderAndApart } from '../secrets/finders/find';
import { hiddenIn, placesOf, type Hidden } from '../secrets/finders/known-values';
import type { Secret } from '../secrets/secret';
import { formatNotebook, parseNotebook } from '../workspace/notebook';
import { blobsOf } from './blobs';
import type { Patch } from './patches';
import type { Git } from './run';
import { shownOf, startOfHunks, versionsOf } from './whole-versions';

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
  private readonly hiddenByState: Record<State, Hidden> = { new: new Map(), deleted: new Map() };
  private reading?: Promise<void>;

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
    await (this.reading ??= this.readAll());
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
    for (const [git, patches] of this.patchesByGit) {
      const ids = patches.flatMap(({ oldBlob }) => oldBlob?.id ?? []);
      const blobs = git && blobsOf(git, ids);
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

type State = 'new' | 'deleted';

const stateOf = (patch: string): State | undefined =>
  /^.*\n(new|deleted) file mode /.exec(patch)?.[1] as State | undefined;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A notebook's block gives its cells, and its patch the JSON, where `password = "tulip"` is one string of many. */
function hiddenInCells(json: string, path: string): [string, number][] {
  const notebook = path.endsWith('.ipynb') ? parseNotebook(json) : undefined;
  if (!notebook) return [];
  const { text } = formatNotebook(notebook);
  const hidden = hiddenIn(text, findSecrets(text, { path }));
  return Array.from(hidden, ([sought, lead]) => [inJson(sought), inJson(sought.slice(0, lead)).length]);
}
