import { findSecretsIn, maskSecrets, type Secret } from '../../src-shared/secrets/find';
import { mayHoldHunks } from '../../src-shared/secrets/private-keys';
import { toLf } from '../../src-shared/text';
import { setting } from '../settings';
import type { Piece } from './content';

/** The piece's text as it may leave the editor. Loops pass `enabled`, since reading a setting is not free. */
export function maskPiece(
  piece: Piece,
  enabled = setting('maskSecrets'),
): { text: string; secrets: Secret[] } {
  const text = toLf(piece.text);
  const [from, to] = piece.range ?? [0, text.length];
  const secrets = enabled ? findSecretsIn(text, from, to, piece.credentialFile) : [];
  return { text: maskSecrets(text, secrets, from, to), secrets };
}

/** In characters: some 10 ms of work. */
export const STEP_CHARS = 1024 * 1024;

/** A long piece as ranges of whole lines, to be masked one at a time. Credential files and patches need to be read whole. */
export function inSteps(piece: Piece): Piece[] {
  if (piece.text.length <= STEP_CHARS || piece.credentialFile !== undefined || mayHoldHunks(piece.text))
    return [piece];
  const text = toLf(piece.text);
  const [from, to] = piece.range ?? [0, text.length];
  const steps: Piece[] = [];
  for (let start = from, end; start < to; start = end) {
    end = Math.min(text.indexOf('\n', start + STEP_CHARS) + 1 || to, to);
    steps.push({ ...piece, text, range: [start, end] });
  }
  return steps;
}

export const mask = (text: string): string => maskPiece({ header: [], text }).text;
