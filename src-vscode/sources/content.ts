import type { Section } from '../../src-shared/block/format';
import type { LeftOut } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';

export interface Piece extends Section {
  /** The file that the text came from, for the block's report. */
  path?: string;
  /** Set for a credential file, in which every value is masked. */
  credentialFile?: string;
  /** Only these offsets are given. The rest is there so that a secret cut by the range is still recognised. */
  range?: [start: number, end: number];
  guessedEncoding?: string;
}

/** What a kind of Source gathers. Line ends, masking, fences and estimates are then applied once, for all. */
export interface Draft {
  pieces: Piece[] | AsyncIterable<Piece>;
  /** Complete once all of `pieces` have been taken. */
  leftOut?: LeftOut[];
  /** The kind of each secret that the source had to mask itself, before it cut a value short. */
  maskedKinds?: string[];
  /** What was given, when that is less than was asked for. */
  source?: Source;
}
