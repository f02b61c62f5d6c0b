// What stands between a block's tags: each section masked, fenced and measured.
import { createHash } from 'node:crypto';
import { frameOf } from '../../src-shared/block/format';
import { BoundedMap } from '../../src-shared/bounded-map';
import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { firstLineOf, sizeOf } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { noteFile, type SentFile } from '../changes/sent-blocks';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import type { RawSection } from './content';

interface Size {
  tokens: number;
  bytes: number;
}

/**
 * What was worked out about a whole file in which nothing was masked. While the file keeps its stamp, a later block
 * neither searches nor measures it again, which halves the time of a second Full Codebase.
 */
interface Findings extends Size {
  digest: string;
  /** What must be the same as well, such as the file's path and whether masking is on. */
  circumstances: unknown[];
}

const MAX_FILES_REMEMBERED = 20_000;
/** By the file's stamp. */
const findings = new BoundedMap<Findings>(MAX_FILES_REMEMBERED);

/** Nothing when more than the file and its name decides what is masked. */
function stampOfWholeFile(section: RawSection): string | undefined {
  const { stamp, range, isMasked, credentialFile, hiddenElsewhere } = section;
  return range || isMasked || hiddenElsewhere?.size || credentialFile !== undefined ? undefined : stamp;
}

export class Body {
  /** A file's text is a chunk of its own, so that it is never copied. */
  readonly chunks: string[] = [];
  readonly tokensByFile = new Map<string, number>();
  tokens = 0;
  private bytes = 0;
  private readonly hash = createHash('sha1');

  constructor(
    private readonly label: string,
    private readonly masker: Masker,
    private readonly job: Job,
    private readonly doing?: string,
  ) {}

  /** `header` is the section's, masked. Gives the file that `@changes` is to follow, if there is one. */
  async add(section: RawSection, header: string[]): Promise<SentFile | undefined> {
    const { masker, job } = this;
    const { path, language, gives } = section;
    const stamp = stampOfWholeFile(section);
    const circumstances = [masker.isOn, gives?.root, path, language, header.join('\n')];
    const earlier = stamp ? findings.get(stamp) : undefined;
    const known = earlier?.circumstances.every((value, at) => value === circumstances[at])
      ? earlier
      : undefined;
    const masked =
      known || section.isMasked ? { text: section.text } : await masker.maskFile(section, job, this.doing);
    const { text } = masked;
    const file = gives && noteFile(gives, section, { ...masked, isMasked: masker.isOn }, known?.digest);
    // After an edit, the same numbers may be other code.
    if (file?.lines) file.firstLine = digestOf(firstLineOf(text));
    const [before, after] = frameOf({ header, language, text });
    // A file's digest tells its section from any other, and spares hashing the text twice.
    if (file) this.hash.update(`${header.join()} ${language} ${file.digest}`);
    const { tokens, bytes } = known ?? (await this.measure(before + text + after, !file));
    if (stamp && !known && file && text === section.text) {
      findings.set(stamp, { tokens, bytes, digest: file.digest, circumstances }, 1);
    }

    this.chunks.push(before, text, `${after}\n`);
    this.tokens += tokens;
    this.bytes += bytes + '\n'.length;
    if (path) this.tokensByFile.set(path, (this.tokensByFile.get(path) ?? 0) + tokens);
    if (this.bytes > MAX_BLOCK_BYTES) {
      const message = `${this.label} is more than the ${sizeOf(MAX_BLOCK_BYTES)} that one block can hold. Pick a part of it.`;
      throw new BridgeError('TOO_LARGE', message);
    }
    return file;
  }

  digest(): string {
    return this.hash.digest('base64');
  }

  private async measure(section: string, alsoHashes: boolean): Promise<Size> {
    await this.job.pause(this.doing);
    if (alsoHashes) this.hash.update(section);
    return { tokens: estimateTokens(section), bytes: Buffer.byteLength(section) };
  }
}
