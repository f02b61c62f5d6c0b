import { isRefusal } from '../../../src-shared/errors';
import { splitLines } from '../../text/lines';
import { FileLines } from '../place/file-lines';
import { mask, type Masked } from '../place/masks';
import type { Located, Project, ProjectFile } from './project';

/** A file as it is, and as the model saw it. Edits are placed in `lines`, which are masked. */
export interface OpenFile {
  text: string;
  masked: Masked;
  lines: FileLines;
}

/** Asks the project once for each path and each file, so that one plan sees one state of them. */
export class OpenFiles {
  private readonly located = new Map<string, Promise<Located>>();
  private readonly opened = new Map<string, Promise<OpenFile | { reason: string }>>();

  constructor(readonly project: Project) {}

  locate(written: string, isNew: boolean): Promise<Located> {
    const key = `${isNew} ${written}`;
    const located = this.located.get(key) ?? this.project.locate(written, isNew);
    this.located.set(key, located);
    return located;
  }

  open(file: ProjectFile): Promise<OpenFile | { reason: string }> {
    const opened = this.opened.get(file.id) ?? this.read(file);
    this.opened.set(file.id, opened);
    return opened;
  }

  private async read(file: ProjectFile): Promise<OpenFile | { reason: string }> {
    const content = await this.project.read(file);
    if (isRefusal(content)) return content;
    const masked = mask(content.text, (await this.project.secretsIn?.(content.text, file)) ?? []);
    return {
      text: content.text,
      masked,
      lines: await FileLines.of(splitLines(masked.text), this.project.job),
    };
  }
}
