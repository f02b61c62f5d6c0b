import { toLf } from '../../src-shared/block';
import { findSecretsIn, maskSecrets, type Secret } from '../../src-shared/secrets';
import { setting } from '../settings';
import type { Piece } from './draft';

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

export const mask = (text: string): string => maskPiece({ header: [], text }).text;
