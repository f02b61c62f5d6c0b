import type { Cue } from '../cue';
import type { FileKind } from '../file-kinds';
import type { Secret } from '../secret';
import { NAME_CUES } from './named-values';
import { PROVIDER_CUES } from './provider-tokens';
import { URL_AND_COMMAND_CUES } from './urls-and-commands';

const HASHES = 2 ** 15;

/** A hash of the last three characters. It takes five bits of each, so letter case does not count. */
function withNextCharacter(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & (HASHES - 1);
}

const CUES_BY_HASH = new Map<number, Cue[]>();
/** Says what the map does, but fast enough to ask at every character. */
const HAS_CUES = new Uint8Array(HASHES);

for (const cue of [...PROVIDER_CUES, ...URL_AND_COMMAND_CUES, ...NAME_CUES]) {
  const hash = [0, 1, 2].map((at) => cue.text.charCodeAt(at)).reduce(withNextCharacter, 0);
  CUES_BY_HASH.set(hash, [...(CUES_BY_HASH.get(hash) ?? []), cue]);
  HAS_CUES[hash] = 1;
}

/**
 * One pass that tries patterns only at their cues: three times as fast as searching with them.
 * It is linear because a repeat either has a bound or ends a token, which is then skipped.
 */
export function findShapes(text: string, file: FileKind, found: Secret[]): void {
  let skipUntil = 0;
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    hash = withNextCharacter(hash, text.charCodeAt(at));
    const cueStart = at - 2;
    if (HAS_CUES[hash] === 0 || cueStart < skipUntil) continue;
    for (const cue of CUES_BY_HASH.get(hash) ?? [])
      skipUntil = cue.find(text, cueStart, found, file) ?? skipUntil;
  }
}
