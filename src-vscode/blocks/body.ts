// What stands between a block's tags: each section masked, fenced and measured.
import { createHash } from 'node:crypto';
import { formatSection } from '../../src-shared/block/format';
import { BoundedMap } from '../../src-shared/bounded-map';
import { BridgeError } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { fenceInSteps } from '../long-text';
import type { Masker } from '../masker';
import { isDue, paced, rest, STEP_CHARS } from '../pace';
import { noteGiven, type GivenFile } from '../sent/given';
import type { RawSection } from '../sources/common/content';

interface Size {
  tokens: number;
  bytes: number;
}

/** What was worked out about a whole file in which nothing was masked. Its text is no part of it. */
interface Findings extends Size {
  digest: string;
  fence: string;
}

const MAX_FILES_REMEMBERED = 20_000;
const findings = new BoundedMap<Findings>(MAX_FILES_REMEMBERED);

export class Body {
  readonly sections: string[] = [];
  readonly hash = createHash('sha1');
  readonly tokensByFile = new Map<string, number>();
  tokens = 0;
  private bytes = 0;

  constructor(
    private readonly label: string,
    private readonly masker: Masker,
    private readonly job: Job,
    private readonly doing?: string,
  ) {}

  /** `header` is the section's, masked. Gives the file that `@changes` is to follow, if there is one. */
  async add(section: RawSection, header: string[]): Promise<GivenFile | undefined> {
    const { masker, job } = this;
    const { path, language, gives } = section;
    const key = this.keyOf(section);
    const known = key ? findings.get(key) : undefined;
    const text =
      known || section.isMasked ? section.text : await masker.longExcerpt(section, job, this.doing);
    const file =
      gives && (await noteGiven(gives, section, { text, isMasked: masker.isOn }, job, known?.digest));
    const fence = known?.fence ?? (await paced(fenceInSteps(text), job));
    const formatted = formatSection({ header, language, text, fence });
    // A file's digest tells its section from any other, and spares hashing the text twice.
    if (file) this.hash.update(`${header.join()} ${language} ${file.digest}`);
    const { tokens, bytes } = known ?? (await this.measure(formatted, !file));
    if (key && !known && file && text === section.text) {
      findings.set(key, { tokens, bytes, fence, digest: file.digest }, 1);
    }

    this.sections.push(formatted);
    this.tokens += tokens;
    this.bytes += bytes;
    if (path) this.tokensByFile.set(path, (this.tokensByFile.get(path) ?? 0) + tokens);
    const lineEnds = this.sections.length;
    if (this.bytes + lineEnds > MAX_BLOCK_BYTES) {
      const message = `${this.label} is more than the ${sizeOf(MAX_BLOCK_BYTES)} that one block can hold. Pick a part of it.`;
      throw new BridgeError('TOO_LARGE', message);
    }
    return file;
  }

  /** All that the findings depend on. Nothing unless the section is a whole file that a stamp vouches for. */
  private keyOf(section: RawSection): string | undefined {
    const { stamp, gives, range, isMasked, credentialFile, path, language, header } = section;
    if (!stamp || !gives || range || isMasked || credentialFile !== undefined) return undefined;
    return [stamp, this.masker.isOn, gives.root, path, language, ...header].join('\0');
  }

  private async measure(formatted: string, alsoHashes: boolean): Promise<Size> {
    const size = { tokens: 0, bytes: 0 };
    for (let at = 0; at < formatted.length; at += STEP_CHARS) {
      if (isDue()) await rest(this.job, this.doing);
      const step = formatted.slice(at, at + STEP_CHARS);
      size.bytes += Buffer.byteLength(step);
      size.tokens += estimateTokens(step);
      if (alsoHashes) this.hash.update(step);
    }
    return size;
  }
}
