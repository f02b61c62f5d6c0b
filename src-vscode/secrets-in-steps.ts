// Finds the secrets of a long text a step at a time, so that the caller can rest in between.
import { findSecretsIn, type TextOrigin } from '../src-shared/secrets/finders/find';
import { mayHoldHunks } from '../src-shared/secrets/finders/private-keys';
import type { Secret } from '../src-shared/secrets/secret';
import { STEP_CHARS } from './pace';

type Range = [start: number, end: number];

/** A range of the text, and the secrets that touch it. No secret lies across two steps. */
export interface Step {
  range: Range;
  secrets: Secret[];
}

/** How far a step looks beyond its range. The finders read whole lines, and one line may be the whole file. */
const REACH = 256 * 1024;

/** A program may well quote `@@ -`, but a hunk has it at the start of a line. */
const holdsHunks = (text: string): boolean =>
  mayHoldHunks(text) && (text.startsWith('@@') || text.includes('\n@@'));

function secretsWithin(text: string, [from, to]: Range, [start, end]: Range, origin: TextOrigin): Secret[] {
  const secrets = findSecretsIn(text.slice(from, to), start - from, end - from, origin);
  return secrets.map((secret) => ({ ...secret, start: secret.start + from, end: secret.end + from }));
}

/** `text` has LF line ends. A credential file or a patch has to be read whole, and is one step. */
export function* secretsInSteps(
  text: string,
  [first, last]: Range,
  origin: TextOrigin,
  size = STEP_CHARS,
): Generator<Step> {
  if (text.length <= size || origin.credentialFile !== undefined || holdsHunks(text)) {
    yield { range: [first, last], secrets: findSecretsIn(text, first, last, origin) };
    return;
  }
  let start = first;
  while (start < last) {
    const toLineEnd = text.slice(start + size, start + size + REACH).indexOf('\n') + 1;
    let end = Math.min(start + size + toLineEnd, last);
    // Only an earlier step can tell that no secret has begun out of reach.
    const from = start === first ? 0 : Math.max(0, start - REACH);
    let secrets = secretsWithin(text, [from, end + REACH], [start, end], origin);
    const isCutOff = secrets.at(-1)?.end === end + REACH;
    if (isCutOff) secrets = secretsWithin(text, [from, text.length], [start, end], origin);
    end = Math.min(Math.max(end, secrets.at(-1)?.end ?? 0), last);
    yield { range: [start, end], secrets };
    start = end;
  }
}
