// What the file of each kind of Source gives to `block-of.ts`.
import type { Section } from '../../src-shared/block/format';
import { BridgeError } from '../../src-shared/errors';
import type { LeftOut, LiveState } from '../../src-shared/protocol';
import type { Source, SourceKind, SourceOf } from '../../src-shared/source-kinds';
import type { SentBlock, FilePart } from '../changes/sent-blocks';
import type { Job } from '../pace';
import type { Excerpt, Masker } from '../secrets/masker';
import type { Decoded } from '../workspace/decode';

/** A section of a block as it was gathered, before it is masked. */
export interface RawSection extends Section, Excerpt, Decoded {
  /** What is missing from the text, such as `120 lines of the output of npm test`. The text says so too. */
  cut?: string;
  /** The file whose text this is, for `@changes` to follow. */
  gives?: FilePart;
  stamp?: string;
  /** The Source has masked it already, with more of the file in view. */
  isMasked?: boolean;
}

/** What a kind of Source gathers. `blockOf` then applies line ends, masking, fences and estimates. */
export interface Content {
  sections: RawSection[] | AsyncIterable<RawSection>;
  /** Complete once all of `sections` have been taken. */
  leftOut?: LeftOut[];
  /** What was given, when that is less than was asked for, or is what a request names. */
  source?: Source;
  /** What `@changes` needs to know beside the sections that have `gives`. */
  sent?: Partial<SentBlock>;
}

/**
 * What the file of each kind exports as `gather`. `masker` is the block's own: a Source needs it only for a
 * value that it cuts short, since half a secret would no longer be recognised. `gatherAny` is for a kind that stands
 * for another.
 */
export type Gather<Kind extends SourceKind = SourceKind> = (
  source: SourceOf<Kind>,
  job: Job,
  masker: Masker,
  gatherAny: (source: Source) => Promise<Content>,
) => Content | Promise<Content>;

/**
 * What the file of a live kind also exports, as `glance`. It is called at every `@`, so it reads as little as it
 * can. Its status is `empty` exactly when `gather` would find nothing to give.
 */
export type Glance = (job: Job, masker: Masker) => LiveState | Promise<LiveState>;

/** Words for the model. As headers they stay on one line each and cannot pass for a tag, whatever they quote. */
export const words = (...lines: string[]): RawSection => ({ header: lines, text: '' });

export const nothingToGive = (why: string): BridgeError => new BridgeError('NOTHING_TO_GIVE', why);
