// The way into this folder. A `Masker` asks `find-secrets.ts` where the secrets of a text stand, puts `[masked]` in
// their place, and counts them for the user. The other files serve that search, and none of them uses VS Code.
import { BridgeError, messageOf } from '../../src-shared/errors';
import type { Block } from '../../src-shared/protocol';
import type { InSteps, Job } from '../pace';
import { setting } from '../settings';
import { toLf } from '../text/lines';
import { findSecretsIn, type TextOrigin } from './find-secrets';
import { maskByName } from './names';
import { inOrderAndApart, maskSecrets, SecretTally, type Secret } from './secret';
import { hiddenIn, placesOf, type Hidden } from './versions';

/** Where a text came from, and how much of it is given. */
interface TextContext extends TextOrigin {
  /** Only these offsets are given. The rest is there so that a secret cut by the range is still recognised. */
  range?: [start: number, end: number];
}

/** A file, some of its lines, or its patch. */
export interface Excerpt extends TextContext {
  text: string;
  /** Values that another version of the file hides. They are masked wherever they stand. */
  hiddenElsewhere?: Hidden;
  /** Takes the place of the usual search. A patch, say, has the secrets of its file's whole versions. */
  findSecrets?: () => Promise<Secret[]>;
}

export interface MaskedText {
  text: string;
  /** For the file's other versions to hide too. Absent when nothing was masked. */
  hidden?: Hidden;
}

const NOT_CHECKED = 'could not be checked for secrets';
/** Takes the place of a text, such as a commit's subject, whose search for secrets failed. */
export const UNCHECKED_TEXT = `[left out: ${NOT_CHECKED}]`;

/** A file's search for secrets failed, so it must not leave. A block of many files lists it with `omission`. */
export class MaskingFailure extends BridgeError {
  readonly omission: { kind: 'unreadable'; reason: string };

  constructor(name: string, cause: unknown) {
    const reason = `${NOT_CHECKED} (${messageOf(cause)})`;
    super(
      'FILE_BINARY_OR_READ_ERROR',
      `${name} ${reason}. If it holds none, open it and run Send File to Chat Unmasked.`,
    );
    this.omission = { kind: 'unreadable', reason };
  }
}

/**
 * All content that leaves the editor passes through a Masker; the names of files do not. One is made for each
 * output (a block, a bundle, a reference, a search), and its tally tells the user what was masked there.
 */
export class Masker {
  private readonly secrets: SecretTally;

  /** `label` stands in the tally for text that came from no file. */
  constructor(
    label = '',
    readonly isOn = setting('maskSecrets'),
  ) {
    this.secrets = new SecretTally(label);
  }

  get tally(): Block['masked'] {
    return this.secrets.entries;
  }

  get total(): number {
    return this.tally.reduce((sum, { count }) => sum + count, 0);
  }

  /** Counts masks in a text that was masked before it reached this output. */
  countEarlier(masks: number, path?: string): void {
    for (let mask = 0; mask < masks; mask++) this.secrets.add('', 'secret', path);
  }

  /** Gives the text with LF line ends, or `UNCHECKED_TEXT` if the search for secrets fails. */
  text(text: string, context: TextContext = {}): string {
    return this.maskedOrLeftOut(toLf(text), context);
  }

  /** For a file whose other versions may be given too. It throws a `MaskingFailure`. */
  async maskFile(excerpt: Excerpt, job: Job): Promise<MaskedText> {
    const text = toLf(excerpt.text);
    const secrets = await this.secretsIn(text === excerpt.text ? excerpt : { ...excerpt, text }, job);
    const masked = this.countAndMask(text, secrets, excerpt);
    if (secrets.length === 0) return { text: masked };
    return { text: masked, hidden: hiddenIn(text, secrets, excerpt.credentialFile !== undefined) };
  }

  /** Where `maskFile` would mask a text with LF line ends, in order and apart. It throws a `MaskingFailure`. */
  async secretsIn(excerpt: Excerpt, job: Job): Promise<Secret[]> {
    if (!this.isOn) return [];
    const { text, path, hiddenElsewhere, findSecrets } = excerpt;
    const [from, to] = excerpt.range ?? [0, text.length];
    try {
      const own = findSecrets ? await findSecrets() : findSecretsIn(text, from, to, excerpt);
      await job.pause();
      if (!hiddenElsewhere?.size) return own;
      const inRange = placesOf(hiddenElsewhere, text).filter(({ start, end }) => end > from && start < to);
      return inOrderAndApart([...own, ...inRange]);
    } catch (error) {
      job.signal.throwIfAborted();
      throw new MaskingFailure(path ?? 'The text', error);
    }
  }

  /** A value from the debugger. It is judged beside its name, as it will be shown, and keeps its line ends. */
  variable(name: string, value: string): string {
    if (!this.isOn) return value;
    const assignment = `${name} = `;
    const countField = (secret: string): void => this.secrets.add(secret, 'secret variable');
    const line = assignment + maskByName(name, value, countField);
    return this.maskedOrLeftOut(line, { range: [assignment.length, line.length] });
  }

  /** A copy of JSON data with every string masked. */
  async data<Data>(data: Data, job: Job): Promise<Data> {
    return (await job.run(this.maskedCopy(data))) as Data;
  }

  private maskedOrLeftOut(text: string, context: TextContext): string {
    const [from, to] = context.range ?? [0, text.length];
    try {
      return this.countAndMask(text, this.isOn ? findSecretsIn(text, from, to, context) : [], context);
    } catch {
      return UNCHECKED_TEXT;
    }
  }

  private countAndMask(text: string, secrets: Secret[], { path, range }: TextContext): string {
    for (const { start, end, kind } of secrets) this.secrets.add(text.slice(start, end), kind, path);
    return maskSecrets(text, secrets, ...(range ?? []));
  }

  private *maskedCopy(value: unknown): InSteps<unknown> {
    yield;
    if (typeof value === 'string') return this.text(value);
    if (typeof value !== 'object' || value === null) return value;
    const fields: [string, unknown][] = [];
    for (const [key, field] of Object.entries(value)) fields.push([key, yield* this.maskedCopy(field)]);
    return Array.isArray(value) ? fields.map(([, item]) => item) : Object.fromEntries(fields);
  }
}
