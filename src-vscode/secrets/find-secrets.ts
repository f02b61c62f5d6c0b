// Finds the secrets of a text. Each is given away by one of these:
//
//   a name beside it       password: tulip                named-values.ts
//   its shape or place     ghp_…, https://ann:tulip@db    shapes.ts
//   the lines around it    BEGIN PRIVATE KEY              encoded.ts
//   the file's name        .env                           credential-files.ts
import { endOfLine } from '../../src-shared/text';
import { findCredentialValues } from './credential-files';
import { findInFragment, findKubernetesSecrets, findPrivateKeys } from './encoded';
import { NAME_CUES } from './named-values';
import { inOrderAndApart, movedBy, type Secret } from './secret';
import { SHAPE_CUES } from './shapes';
import { fileKindOf, type Cue, type FileKind } from './syntax';
import { isNumberedSample } from './values';
import { findInVersions, quotesPatch } from './versions';

/** How many characters are searched on each side of a range: more than the longest private key has. */
const MARGIN = 65_536;

/** Where a text came from. */
export interface TextOrigin {
  /** Of its file, as the user is told it. It says which syntax the text has. */
  path?: string;
  /** The text is about that file, as a compiler's message is, and so does not have its syntax. */
  isAboutFile?: boolean;
  /** The full path of a credential file, in which every value is masked. */
  credentialFile?: string;
}

/** The secret values in `text`, in order and apart. */
export function findSecrets(text: string, origin: TextOrigin = {}): Secret[] {
  const { credentialFile } = origin;
  const path = origin.isAboutFile ? undefined : origin.path;
  // Most files hold no cue that needs it.
  let kind: FileKind | undefined;
  const file = (): FileKind => (kind ??= fileKindOf(path));
  let found: Secret[] = [];
  findPrivateKeys(text, found);
  found = found.concat(findInVersions(text, (version) => findValues(version, file)));
  if (path?.endsWith('.ipynb')) found = found.concat(findInOutputs(text));
  if (path === undefined || quotesPatch(text)) findInFragment(text, found);
  if (credentialFile !== undefined) findCredentialValues(text, credentialFile, found);
  return inOrderAndApart(found);
}

/** The secrets that touch a range. Only a credential file is read whole, since a quote there can open anywhere. */
export function findSecretsIn(text: string, from: number, to: number, origin: TextOrigin = {}): Secret[] {
  const margin = origin.credentialFile === undefined ? MARGIN : text.length;
  const firstLineStart = from > margin ? text.lastIndexOf('\n', from - margin) + 1 : 0;
  const around = text.slice(firstLineStart, endOfLine(text, to + margin) + 1);
  const secrets = movedBy(firstLineStart, findSecrets(around, origin));
  return secrets.filter(({ start, end }) => end > from && start < to);
}

/** The secrets that lie within one line each. */
function findValues(text: string, file: () => FileKind): Secret[] {
  const found: Secret[] = [];
  findAtCues(text, file, found);
  findKubernetesSecrets(text, found);
  const isSampleCode = found.length > 0 && file().syntax === 'source' && file().holdsSampleWords;
  return isSampleCode ? found.filter(({ start, end }) => !isNumberedSample(text.slice(start, end))) : found;
}

/** A notebook's cells are source, but its outputs may be any text, such as a printed configuration. */
function findInOutputs(notebook: string): Secret[] {
  let offset = 0;
  return notebook.split(/^(?=# %%)/m).flatMap((section) => {
    const from = offset;
    offset += section.length;
    const secrets = section.startsWith('# %% [output]') ? findValues(section, fileKindOf) : [];
    return movedBy(from, secrets);
  });
}

const HASHES = 2 ** 15;

/** A hash of the last three characters. It takes five bits of each, so letter case does not count. */
function withNextCharacter(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & (HASHES - 1);
}

/** The cues that share a hash. `LIST_BY_HASH` has the place of each list, and 0 for a hash with none. */
const CUE_LISTS: Cue[][] = [[]];
const LIST_BY_HASH = new Uint8Array(HASHES);
for (const cue of [...SHAPE_CUES, ...NAME_CUES]) {
  const hash = [0, 1, 2].map((at) => cue.text.charCodeAt(at)).reduce(withNextCharacter, 0);
  LIST_BY_HASH[hash] ||= CUE_LISTS.push([]) - 1;
  CUE_LISTS[LIST_BY_HASH[hash]]!.push(cue);
}

/** Pairs of an offset and the list of cues that may start there. It tries no pattern, so V8 compiles it early and once. */
function cueStartsIn(text: string): number[] {
  const starts: number[] = [];
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    hash = withNextCharacter(hash, text.charCodeAt(at));
    const list = LIST_BY_HASH[hash]!;
    if (list !== 0 && at >= 2) starts.push(at - 2, list);
  }
  return starts;
}

/**
 * Passes over the text once. In `api_token = "x"`, only `tok` has the hash of a cue, so patterns are tried only there.
 * That is three times as fast as searching with each pattern. The time stays linear, because every repeat in a
 * pattern either has a bound or ends a token, which is then skipped.
 */
function findAtCues(text: string, file: () => FileKind, found: Secret[]): void {
  const starts = cueStartsIn(text);
  let skipUntil = 0;
  for (let index = 0; index < starts.length; index += 2) {
    const at = starts[index]!;
    if (at < skipUntil) continue;
    for (const cue of CUE_LISTS[starts[index + 1]!]!) {
      if (cue.ignoresCase || text.startsWith(cue.text, at))
        skipUntil = cue.find(text, at, found, file) ?? skipUntil;
    }
  }
}
