import type { Job } from '../src-shared/peer';
import type { Block } from '../src-shared/protocol';
import { findSecretsIn, maskSecrets, type TextOrigin } from '../src-shared/secrets/finders/find';
import { mayHoldHunks } from '../src-shared/secrets/finders/private-keys';
import type { Secret } from '../src-shared/secrets/secret';
import { maskByName } from '../src-shared/secrets/variables';
import { endOfLine, toLf } from '../src-shared/text';
import { isDue, rest, STEP_CHARS } from './pace';
import { SecretTally } from './secret-tally';
import { setting } from './settings';

/** Some text to give, within the text around it. */
export interface Excerpt extends TextOrigin {
  text: string;
  /** Only these offsets are given. The rest is there so that a secret cut by the range is still recognised. */
  range?: [start: number, end: number];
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

  text(text: string): string {
    return this.excerpt({ text });
  }

  /** The text in the range, with LF line ends. */
  excerpt(excerpt: Excerpt): string {
    return this.masked({ ...excerpt, text: toLf(excerpt.text) });
  }

  private masked(excerpt: Excerpt): string {
    const { text } = excerpt;
    const [start, end] = excerpt.range ?? [0, text.length];
    const secrets = this.isOn ? findSecretsIn(text, start, end, excerpt) : [];
    for (const secret of secrets) {
      this.secrets.add(text.slice(secret.start, secret.end), secret.kind, excerpt.path);
    }
    return maskSecrets(text, secrets, start, end);
  }

  /** As `excerpt`, for a text that may take longer than the editor can wait. */
  async longExcerpt(excerpt: Excerpt, job: Job, doing?: string): Promise<string> {
    let masked = '';
    for (const step of inSteps(excerpt)) {
      if (isDue()) await rest(job, doing);
      masked += this.excerpt(step);
    }
    return masked;
  }

  /** Where `longExcerpt` would mask a text with LF line ends, in order and apart. */
  async secretsIn(excerpt: Excerpt, job: Job): Promise<Secret[]> {
    const secrets: Secret[] = [];
    for (const step of this.isOn ? inSteps(excerpt) : []) {
      if (isDue()) await rest(job);
      const [start, end] = step.range ?? [0, step.text.length];
      for (const secret of findSecretsIn(step.text, start, end, step)) {
        // One that lies across two steps is found in both.
        const last = secrets.at(-1);
        if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
        else secrets.push(secret);
      }
    }
    return secrets;
  }

  /** A value from the debugger. It is judged beside its name, as it will be shown, and keeps its line ends. */
  variable(name: string, value: string): string {
    if (!this.isOn) return value;
    const assignment = `${name} = `;
    const countField = (secret: string): void => this.secrets.add(secret, 'secret variable');
    const line = assignment + maskByName(name, value, countField);
    return this.masked({ text: line, range: [assignment.length, line.length] });
  }

  /** A copy of JSON data with every string masked. */
  data<Data>(data: Data): Data {
    const maskString = (_key: string, value: unknown): unknown =>
      typeof value === 'string' ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, maskString)) as Data;
  }
}

/** A long excerpt as ranges of whole lines. Credential files and patches have to be read whole. */
function inSteps(excerpt: Excerpt): Excerpt[] {
  const isShort = excerpt.text.length <= STEP_CHARS;
  if (isShort || excerpt.credentialFile !== undefined || mayHoldHunks(excerpt.text)) return [excerpt];
  const text = toLf(excerpt.text);
  const [first, last] = excerpt.range ?? [0, text.length];
  const steps: Excerpt[] = [];
  let start = first;
  while (start < last) {
    const end = Math.min(endOfLine(text, start + STEP_CHARS) + 1, last);
    steps.push({ ...excerpt, text, range: [start, end] });
    start = end;
  }
  return steps;
}
