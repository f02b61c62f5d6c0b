import type { Splice } from '../../text/lines';
import type { FileLines } from '../place/file-lines';

/** What a placed block would do to its file. */
export interface Effect {
  /** The block's stretches, each with the span of the file that it stands for. */
  spans: Splice[];
  /** The lines of those that differ. */
  changes: Splice[];
  isWhole: boolean;
  hasPlaceholders: boolean;
}

export const removedBy = (file: FileLines, splices: Splice[]): string[] =>
  splices.flatMap(({ from, to }) => file.lines.slice(from, to));

export const addedBy = (splices: Splice[]): string[] => splices.flatMap(({ lines }) => lines);
