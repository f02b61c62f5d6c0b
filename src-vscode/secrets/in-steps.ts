// Finds the secrets of a long text a step at a time, so that the caller can rest in between.
import { STEP_CHARS, type InSteps } from '../pace';
import { findSecretsIn, type TextOrigin } from './finders/find';
import { holdsSecretManifest } from './finders/kubernetes';
import { quotesPatch } from './finders/versions';
import type { Secret } from './secret';

type Range = [start: number, end: number];

/** A range of the text, and the secrets that touch it. No secret lies across two steps. */
export interface Step {
  range: Range;
  secrets: Secret[];
}

/** How far a step looks beyond its range. The finders read whole lines, and one line may be the whole file. */
const REACH = 256 * 1024;
/** Both versions of a saved patch are searched, so its steps are this many times shorter. */
const PATCH_COST = 4;

const shifted = (secrets: Secret[], by: number): Secret[] =>
  secrets.map(({ start, end, kind }) => ({ start: start + by, end: end + by, kind }));

function* stepsOfText(text: string, [first, last]: Range, origin: TextOrigin, size: number): Generator<Step> {
  let start = first;
  while (start < last) {
    const toLineEnd = text.slice(start + size, start + size + REACH).indexOf('\n') + 1;
    let end = Math.min(start + size + toLineEnd, last);
    // Only an earlier step can tell that no secret has begun out of reach.
    const from = start === first ? 0 : Math.max(0, start - REACH);
    const secretsUpTo = (to: number): Secret[] =>
      shifted(findSecretsIn(text.slice(from, to), start - from, end - from, origin), from);
    let secrets = secretsUpTo(end + REACH);
    const isCutOff = secrets.at(-1)?.end === end + REACH;
    if (isCutOff) secrets = secretsUpTo(text.length);
    end = Math.min(Math.max(end, secrets.at(-1)?.end ?? 0), last);
    yield { range: [start, end], secrets };
    start = end;
  }
}

/** `text` has LF line ends. A credential file is one step, and so is a text with a Kubernetes Secret. */
export function secretsInSteps(
  text: string,
  range: Range,
  origin: TextOrigin,
  size = STEP_CHARS,
): Iterable<Step> {
  if (text.length <= size || origin.credentialFile !== undefined || holdsSecretManifest(text)) {
    return [{ range, secrets: findSecretsIn(text, ...range, origin) }];
  }
  if (quotesPatch(text))
    return stepsOfText(text, range, { ...origin, isPartOfPatch: true }, size / PATCH_COST);
  return stepsOfText(text, range, origin, size);
}

/** In order and apart. */
export function* allSecretsOf(
  text: string,
  origin: TextOrigin,
  range: Range = [0, text.length],
): InSteps<Secret[]> {
  const byStep: Secret[][] = [];
  for (const { secrets } of secretsInSteps(text, range, origin)) {
    byStep.push(secrets);
    yield;
  }
  return byStep.flat();
}
