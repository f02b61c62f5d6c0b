// What a review holds: the plan of a reply, less what has been accepted, and with the user's own edits and placings.
import { randomUUID } from 'node:crypto';
import type { ReplacedSecrets } from '../place/masks';
import { mergeChanges } from '../place/splices';
import type { Placed } from '../plan/by-hand';
import { countsOf } from '../plan/plan-file';
import { isOffered, type LooseCode, type Plan, type PlannedFile, type ProjectFile } from '../plan/project';

/** One file of a review. It stays the same object, whatever becomes of the file. */
export interface Entry {
  id: string;
  planned: PlannedFile;
  /** The text of the right side, once the user has changed it. */
  edited?: string;
  isSkipped?: boolean;
}

/** `text` with the secrets back that `planned` replaces. Nothing where the user has changed those same lines. */
function withSecretsBack({ after = '', replacesSecrets }: PlannedFile, text: string): string | undefined {
  const keepingThem = replacesSecrets?.keepingThem;
  return keepingThem === undefined ? undefined : mergeChanges(after, keepingThem, text);
}

/** The file as its diff shows it now. */
export function asShown({ planned, edited }: Entry): PlannedFile {
  if (edited === undefined) return planned;
  const shown = { ...planned, after: edited, ...countsOf(planned.before ?? '', edited) };
  if (!planned.replacesSecrets) return shown;
  const keepingThem = withSecretsBack(planned, edited);
  const replacesSecrets = keepingThem === edited ? undefined : { ...planned.replacesSecrets, keepingThem };
  return { ...shown, replacesSecrets };
}

/** The secrets that a file's earlier edits replace, and those that the placed code does, as one question. */
function secretsOfBoth(
  earlier: PlannedFile,
  { after, replacesSecrets }: Placed,
): ReplacedSecrets | undefined {
  if (!earlier.replacesSecrets) return replacesSecrets;
  const text = replacesSecrets ? replacesSecrets.keepingThem : after;
  return {
    lines: [...earlier.replacesSecrets.lines, ...(replacesSecrets?.lines ?? [])],
    keepingThem: text === undefined ? undefined : withSecretsBack(earlier, text),
  };
}

export class Contents {
  readonly id = randomUUID();
  entries: Entry[] = [];
  unused: LooseCode[];
  readonly commands: string[];
  readonly note?: string;
  /** Where those run: the URI of the first file that the reply edits. */
  readonly firstUri?: string;

  constructor({ files, unused, commands = [], note }: Plan) {
    for (const planned of files) this.add(planned);
    this.unused = unused.filter(({ isRequest }) => !isRequest);
    this.commands = commands;
    this.firstUri = files.find(({ file }) => file)?.file?.id;
    this.note = note;
  }

  get plan(): Plan {
    return { files: this.entries.map(asShown), unused: this.unused, note: this.note };
  }

  /** The files that have a diff, and so can be accepted. */
  get offered(): Entry[] {
    return this.entries.filter(({ planned }) => isOffered(planned));
  }

  get ready(): Entry[] {
    return this.entries.filter(({ planned }) => planned.status === 'ready');
  }

  /** The refused edits and the unused blocks. */
  get loose(): LooseCode[] {
    return [...this.entries.flatMap(({ planned }) => planned.loose ?? []), ...this.unused];
  }

  /** Whether the model could do better by anything here. */
  get hasDoubts(): boolean {
    const isInDoubt = ({ planned }: Entry): boolean => ['refused', 'suggested'].includes(planned.status);
    return this.unused.length > 0 || this.entries.some(isInDoubt);
  }

  /** Whether the user has typed, dropped a change or placed code. */
  get isEdited(): boolean {
    return this.entries.some(({ edited }) => edited !== undefined);
  }

  get isDone(): boolean {
    return this.unused.length === 0 && this.entries.every(({ planned }) => planned.status === 'unchanged');
  }

  /** The refused file whose edit `code` is. An unused block has none. */
  ownerOf(code: LooseCode): Entry | undefined {
    return this.entries.find(({ planned }) => planned.loose?.includes(code));
  }

  /** A renamed file is also found by its old name, unless another file takes that. */
  entryOf({ id }: ProjectFile): Entry | undefined {
    const named = this.entries.filter(({ planned }) => planned.file?.id === id);
    const kept = named.find(({ planned }) => planned.action !== 'delete');
    return kept ?? named[0] ?? this.entries.find(({ planned }) => planned.oldFile?.id === id);
  }

  /** The text of the file's right side, if it has one. */
  textOf(file: ProjectFile): string | undefined {
    const entry = this.entryOf(file);
    return entry && isOffered(entry.planned) ? (entry.edited ?? entry.planned.after) : undefined;
  }

  /** A refused file stays after its good edits are written, for the sake of the others. */
  settle(entry: Entry): void {
    const { status, path, file, reason, loose } = entry.planned;
    if (status !== 'refused') return this.remove(entry);
    entry.planned = { status, path, file, reason, loose, action: 'edit', added: 0, removed: 0 };
    entry.edited = undefined;
  }

  /** What the file would be with the code in it. `base` is the text that the code went into, and a new file has none. */
  withPlaced(placed: Placed, base: string | undefined): PlannedFile {
    const { file, after } = placed;
    const entry = this.entryOf(file);
    const earlier = entry && asShown(entry);
    const action = base === undefined ? 'create' : 'edit';
    let planned: PlannedFile = { status: 'suggested', action, file, path: file.path, added: 0, removed: 0 };
    if (earlier && isOffered(earlier)) planned = earlier;
    else if (earlier?.action === 'rename') planned = { ...earlier, before: base };
    else planned = { ...earlier, ...planned, before: base };
    const isRefused = earlier?.status === 'refused';
    return {
      ...planned,
      ...countsOf(planned.before ?? '', after),
      status: isRefused ? 'refused' : 'suggested',
      reason: isRefused ? earlier.reason : undefined,
      after,
      replacesSecrets: secretsOfBoth(planned, placed),
    };
  }

  /** `code` has its place in `planned`, which `withPlaced` gave. */
  place(code: LooseCode, planned: PlannedFile): Entry {
    const entry = (planned.file && this.entryOf(planned.file)) ?? this.add(planned);
    Object.assign(entry, { planned, edited: planned.after, isSkipped: false });
    this.unused = this.unused.filter((other) => other !== code);
    const owner = this.ownerOf(code);
    if (owner) this.release(owner, code);
    return entry;
  }

  /** A file with no edit left unplaced is no longer refused. */
  private release(owner: Entry, code: LooseCode): void {
    const { action, before, loose = [] } = owner.planned;
    const left = loose.filter((other) => other !== code);
    const after = owner.planned.after ?? (action === 'rename' ? before : undefined);
    if (left.length > 0) {
      const reason = left.flatMap((other) => other.reason ?? []).join(' ') || owner.planned.reason;
      owner.planned = { ...owner.planned, loose: left, reason };
    } else if (after === undefined) {
      this.remove(owner);
    } else {
      owner.planned = { ...owner.planned, status: 'suggested', after, loose: undefined, reason: undefined };
    }
  }

  private add(planned: PlannedFile): Entry {
    const entry = { id: randomUUID(), planned };
    this.entries.push(entry);
    return entry;
  }

  private remove(entry: Entry): void {
    this.entries = this.entries.filter((other) => other !== entry);
  }
}
