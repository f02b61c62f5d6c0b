// Finds the secrets of a long text a step at a time, so that the caller can rest in between.
import { findSecrets, findSecretsIn, type TextOrigin } from '../src-shared/secrets/finders/find';
import { holdsSecretManifest } from '../src-shared/secrets/finders/kubernetes';
import { mayHoldHunks } from '../src-shared/secrets/finders/private-keys';
import type { Secret } from '../src-shared/secrets/secret';
import { endOfLine } from '../src-shared/text';
import { STEP_CHARS } from './pace';

type Range = [start: number, end: number];

/** A range of the text, and the secrets that touch it. No secret lies across two steps. */
export interface Step {
  range: Range;
  secrets: Secret[];
}

/** How far a step looks beyond its range. The finders read whole lines, and one line may be the whole file. */
const REACH = 256 * 1024;
/** Both versions of a patch are searched, so its steps and their reach are this many times shorter. */
const PATCH_COST = 4;

/** The start of a line that no hunk can hold, such as the next hunk's header. */
const UNSIGNED_LINE = /(?<=^|\n)[^ +\-\\\n].{0,5}/g;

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

/**
 * How a line of a patch is read depends on three earlier ones: the title that names its file, the header of the
 * first hunk, and the last line without a sign, which opened or ended a hunk. Each step is searched below those.
 */
function* stepsOfPatch(
  text: string,
  [first, last]: Range,
  origin: TextOrigin,
  size: number,
): Generator<Step> {
  const reach = REACH / PATCH_COST;
  const title = /^diff --.*\n/.exec(text)?.[0] ?? '';
  let hunkHeader = '';
  let lastUnsigned = '';
  let from = 0;
  let start = first;
  while (start < last) {
    const nextFrom = start > reach ? text.lastIndexOf('\n', start - reach) + 1 : 0;
    const passed = text.slice(from, nextFrom);
    if (/^@@+ -\d/m.test(passed)) hunkHeader = '@@ -1\n';
    lastUnsigned = passed.match(UNSIGNED_LINE)?.at(-1) ?? lastUnsigned;
    from = nextFrom;

    const end = Math.min(endOfLine(text, start + size) + 1, last);
    const above = from === 0 ? '' : `${title}${hunkHeader}${lastUnsigned}\n`;
    const found = findSecrets(above + text.slice(from, endOfLine(text, end + reach) + 1), origin);
    const secrets = shifted(found, from - above.length).filter((one) => one.end > start && one.start < end);
    yield { range: [start, end], secrets };
    start = end;
  }
}

/** A program may well quote `@@ -`, but a hunk has it at the start of a line. */
const holdsHunks = (text: string): boolean =>
  mayHoldHunks(text) && (text.startsWith('@@') || text.includes('\n@@'));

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
  if (holdsHunks(text)) return stepsOfPatch(text, range, origin, size / PATCH_COST);
  return stepsOfText(text, range, origin, size);
}
