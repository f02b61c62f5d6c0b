import { maskNamed } from '../src-shared/secrets/variables';
import { count } from '../src-shared/text';
import { setting } from './settings';
import type { Piece } from './sources/content';
import { maskPiece } from './sources/mask';

/** Masks the parts of one output, and remembers what it masked so that the user can be told. */
export class Masker {
  /** One entry for each secret. */
  readonly kinds: string[] = [];
  private readonly enabled = setting('maskSecrets');

  piece(piece: Piece): string {
    const { text, secrets } = maskPiece(piece, this.enabled);
    for (const { kind } of secrets) this.kinds.push(kind);
    return text;
  }

  text(text: string): string {
    return this.piece({ header: [], text });
  }

  variable(name: string, value: string): string {
    if (!this.enabled) return value;
    return this.text(maskNamed(name, value, () => this.kinds.push('secret variable')));
  }

  /** A copy of JSON data with every string masked. */
  data<T>(data: T): T {
    const masked = (_key: string, value: unknown): unknown =>
      typeof value === 'string' ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, masked)) as T;
  }
}

/** A sentence to append to a message, or nothing. */
export const maskedNote = (secrets: number): string =>
  secrets > 0 ? ` Masked ${count(secrets, 'secret')}.` : '';
