import { toLf } from '../../src-shared/block';
import { findSecrets, maskSecrets, type Secret } from '../../src-shared/secrets';
import { setting } from '../settings';
import type { Piece } from './draft';

/** The piece's text as it may leave the editor. Loops pass `enabled`, since reading a setting is not free. */
export function maskPiece(
  piece: Piece,
  enabled = setting('maskSecrets'),
): { text: string; secrets: Secret[] } {
  const text = toLf(piece.text);
  const [from, to] = piece.range ?? [0, text.length];
  const found = enabled ? findSecrets(text, piece.credentialFile) : [];
  const secrets = found.filter(({ start, end }) => end > from && start < to);
  return { text: maskSecrets(text, secrets, from, to), secrets };
}

export const mask = (text: string): string => maskPiece({ header: [], text }).text;
