import type { InSteps } from '../src-shared/line-diff';
import type { Job } from '../src-shared/peer';
import type { Block } from '../src-shared/protocol';
import { findSecretsIn, maskSecrets, type TextOrigin } from '../src-shared/secrets/finders/find';
import type { Secret } from '../src-shared/secrets/secret';
import { maskByName } from '../src-shared/secrets/variables';
import { toLf } from '../src-shared/text';
import { toLfInSteps } from './long-text';
import { isDue, paced, rest, STEP_CHARS } from './pace';
import { SecretTally } from './secret-tally';
import { secretsInSteps, type Step } from './secrets-in-steps';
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
    const { text, range = [0, text.length] } = excerpt;
    const secrets = this.isOn ? findSecretsIn(text, ...range, excerpt) : [];
    return this.maskedStep(excerpt, { range, secrets });
  }

  private maskedStep({ text, path }: Excerpt, { range, secrets }: Step): string {
    for (const secret of secrets) this.secrets.add(text.slice(secret.start, secret.end), secret.kind, path);
    return maskSecrets(text, secrets, ...range);
  }

  /** As `excerpt`, for a text that may take longer than the editor can wait. */
  async longExcerpt(excerpt: Excerpt, job: Job, doing?: string): Promise<string> {
    if (isDue()) await rest(job, doing);
    if (excerpt.text.length <= STEP_CHARS) return this.excerpt(excerpt);
    const text = await paced(toLfInSteps(excerpt.text), job);
    const { range = [0, text.length] } = excerpt;
    let masked = '';
    let hasSecrets = false;
    for (const step of this.isOn ? secretsInSteps(text, range, excerpt) : []) {
      masked += this.maskedStep({ ...excerpt, text }, step);
      hasSecrets ||= step.secrets.length > 0;
      if (isDue()) await rest(job, doing);
    }
    // Reading `masked` would copy all of it.
    return hasSecrets ? masked : text.slice(...range);
  }

  /** Where `longExcerpt` would mask a text with LF line ends, in order and apart. */
  async secretsIn(excerpt: Excerpt, job: Job): Promise<Secret[]> {
    const { text, range = [0, text.length] } = excerpt;
    const byStep: Secret[][] = [];
    for (const { secrets } of this.isOn ? secretsInSteps(text, range, excerpt) : []) {
      byStep.push(secrets);
      if (isDue()) await rest(job);
    }
    return byStep.flat();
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
  async data<Data>(data: Data, job: Job): Promise<Data> {
    return (await paced(this.maskedCopy(data), job)) as Data;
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
