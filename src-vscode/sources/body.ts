// What stands between a block's tags: each section masked, fenced and measured.
import { hash } from 'node:crypto';
import { frameOf } from '../../src-shared/block/format';
import { BoundedMap } from '../../src-shared/bounded-map';
import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { firstLineOf, sizeOf } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { noteFile, type SentFile } from '../changes/sent-blocks';
import type { Job } from '../pace';
import type { MaskedText, Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import type { RawSection } from './content';

/** What was worked out about a whole file in which nothing was masked. */
interface Findings {
  tokens: number;
  bytes: number;
  digest: string;
}

const MAX_FILES_REMEMBERED = 20_000;
/** While a file keeps its stamp, a later block neither searches nor measures it again, which halves its time. */
const findings = new BoundedMap<Findings>(MAX_FILES_REMEMBERED);

/** All that decides a section's findings. Nothing when more than the file and its name decides what is masked. */
function keyOfFindings(section: RawSection, isMasking: boolean): string | undefined {
  const { stamp, range, isMasked, credentialFile, hiddenElsewhere, gives, header, language } = section;
  if (!stamp || !gives || range || isMasked || hiddenElsewhere?.size || credentialFile !== undefined) return;
  return [stamp, isMasking, language, section.path, ...header].join('\0');
}

export class Body {
  /** A file's text is a chunk of its own, so that it is never copied. */
  readonly chunks: string[] = [];
  readonly tokensByFile = new Map<string, number>();
  tokens = 0;
  private bytes = 0;
  /** What tells this body from any other. A file's digest stands for its text, which spares hashing that twice. */
  private readonly identity: string[] = [];

  constructor(
    private readonly label: string,
    private readonly masker: Masker,
    private readonly job: Job,
  ) {}

  /** `header` is the section's, masked. Gives the file that `@changes` is to follow, if there is one. */
  async add(section: RawSection, header: string[]): Promise<SentFile | undefined> {
    const { masker, job } = this;
    const { path, language, gives } = section;
    const key = keyOfFindings(section, masker.isOn);
    const known = key === undefined ? undefined : findings.get(key);
    const { text, hidden }: MaskedText =
      known || section.isMasked ? section : await masker.maskFile(section, job);
    const file = gives && noteFile(gives, section, { text, hidden, isMasked: masker.isOn }, known?.digest);
    // After an edit, the same numbers may be other code.
    if (file?.lines) file.firstLine = digestOf(firstLineOf(text));
    const [before, after] = frameOf({ header, language, text });
    const tokens = known?.tokens ?? estimateTokens(before, text, after);
    const bytes = known?.bytes ?? Buffer.byteLength(before + after) + Buffer.byteLength(text);
    if (key && !known && file && text === section.text)
      findings.set(key, { tokens, bytes, digest: file.digest }, 1);

    this.identity.push(before, file?.digest ?? digestOf(text));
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
    return hash('sha1', this.identity.join('\n'), 'base64');
  }
}
