// What planning a reply's edits needs from outside, and what it gives back. The tests give it a project in memory.
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import type { ProposedFile, UnusedBlock } from '../../../src-shared/protocol';
import type { Job } from '../../pace';
import type { Secret } from '../../secrets/secret';
import { splitLines } from '../../text/lines';
import type { Hunk } from '../parse/edit-forms';
import { FileLines } from '../place/file-lines';
import { mask, type Masked, type ReplacedSecrets } from '../place/masks';

export interface ProjectFile {
  /** The same for every spelling of one file, such as its URI. */
  id: string;
  /** As the user is told it. After a rename of `button.ts` to `Button.ts` it is the latter, whatever the id says. */
  path: string;
}

/** One file that may be written. Where it is `absent`, it may be created. */
export interface FoundFile {
  is: 'present' | 'absent';
  file: ProjectFile;
}

/** What a path in a reply means. */
export type Located =
  | FoundFile
  /** The ending of several files' paths, or a path in several roots. */
  | { is: 'ambiguous'; files: ProjectFile[] }
  /** It may not be written, whether or not it exists. `reason` is a sentence with the cause and the next step. */
  | { is: 'forbidden'; path: string; reason: string };

export interface Holders {
  files: ProjectFile[];
  /** False when the search stopped at its limit, so that other files may hold the texts too. */
  isComplete: boolean;
}

export interface Project {
  /** With `isNew` the reply says that it makes the file, so the path is not taken for the ending of another. */
  locate: (written: string, isNew: boolean) => Promise<Located>;
  /** The text as the editor holds it, with LF line ends, or a sentence on why it cannot be edited. */
  read: (file: ProjectFile) => Promise<{ text: string } | Refusal>;
  /** The secrets that would be masked in `text` as that file's. Absent when masking is off. */
  secretsIn?: (text: string, file: ProjectFile) => Promise<Secret[]>;
  /** The files that the reply's conversation was sent, the latest first, each by the `path` of its `ProjectFile`. */
  sentPaths: string[];
  /** For code that comes with no path: a few writable files whose masked text holds any of `texts`, most first. */
  filesHolding: (texts: string[]) => Promise<Holders>;
  job: Job;
}

/** Code of the reply that has no place yet: a refused edit, or a block that went to no file. The user can place it. */
export interface LooseCode extends UnusedBlock {
  /** What would be written. It may hold `[masked]`. */
  lines: string[];
  /** The edit, where it quotes what it replaces. */
  hunk?: Hunk;
  /** The plain block before it, which may quote what it replaces. */
  follows?: string[];
  /** The files that it may be for, the likeliest first. */
  files: ProjectFile[];
  /** Why it has no place, as a sentence. It may quote the reply, and never quotes a file. */
  reason?: string;
}

export interface PlannedFile extends Omit<ProposedFile, 'digest' | 'needsPath' | 'canBePlaced'> {
  /** Where the proposed text goes. Absent when the path is forbidden or not known. */
  file?: ProjectFile;
  /** The file that a rename moves. */
  oldFile?: ProjectFile;
  /** Its name belongs to another file for now, which the reply moves or deletes. */
  takesOverName?: boolean;
  /** The real text that the edits were placed in. Absent for a new file. */
  before?: string;
  /**
   * The real text that is proposed, unless the file is deleted or unchanged. A refused file has it when some of its
   * edits were placed, and `added` and `removed` then count those.
   */
  after?: string;
  /** Of a refused file: its edits that have no place. None where placing would not help, as for a read-only file. */
  loose?: LooseCode[];
  /** Set when a secret that the model saw as `[masked]` would be gone, which the user has to allow. */
  replacesSecrets?: ReplacedSecrets;
  /** Of a refused file: the lines, from 1 and inclusive, that the model needs to see. None means all of it. */
  linesToShow?: [first: number, last: number][];
  /** Set when the user can say which file is meant. The answer goes into `planEdits` under `key`. */
  question?: { key: string; candidates: ProjectFile[] };
}

/** The user could accept it. Of a refused file, that is the edits which were placed. */
export const isOffered = ({ status, after }: PlannedFile): boolean =>
  status === 'refused' ? after !== undefined : status !== 'unchanged';

export interface Plan {
  files: PlannedFile[];
  unused: LooseCode[];
  /** Those of the unused blocks, the `@run:` lines first. */
  commands?: string[];
  note?: string;
}

/** A file as it is, and as the model saw it. Edits are placed in `lines`, which are masked. */
export interface OpenFile {
  text: string;
  masked: Masked;
  lines: FileLines;
}

/** Asks the project once for each path and each file, so that one plan sees one state of them. */
export class OpenFiles {
  private readonly located = new Map<string, Promise<Located>>();
  private readonly opened = new Map<string, Promise<OpenFile | Refusal>>();

  constructor(readonly project: Project) {}

  locate(written: string, isNew: boolean): Promise<Located> {
    const key = `${isNew} ${written}`;
    const located = this.located.get(key) ?? this.project.locate(written, isNew);
    this.located.set(key, located);
    return located;
  }

  open(file: ProjectFile): Promise<OpenFile | Refusal> {
    const opened = this.opened.get(file.id) ?? this.read(file);
    this.opened.set(file.id, opened);
    return opened;
  }

  private async read(file: ProjectFile): Promise<OpenFile | Refusal> {
    const content = await this.project.read(file);
    if (isRefusal(content)) return content;
    const masked = mask(content.text, (await this.project.secretsIn?.(content.text, file)) ?? []);
    const lines = await FileLines.of(splitLines(masked.text), this.project.job);
    return { text: content.text, masked, lines };
  }
}
