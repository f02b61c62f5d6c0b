// Finds the names of secrets, and tries each way in which a value may be given to one.
import { matchAt, type Cue } from '../cue';
import type { FileKind } from '../file-kinds';
import { isSecretValue } from '../literal-values';
import { isSecretName, NAME_SUFFIX, NAME_WORDS, nameKindOf, PUBLIC_NAME, type NameKind } from '../names';
import type { Secret } from '../secret';
import { isRandom } from '../values';
import { afterFlagInList, passed, spaced } from './arguments';
import { assigned, fallenBackOn, inConnectionString } from './assignments';
import { takeValueInCommand } from './in-commands';
import { spanAt } from './literals';
import { textBefore, type NameInText } from './name-in-text';
import { inElement, paired } from './pairs';

const FORMS = [assigned, fallenBackOn, inConnectionString, passed, spaced, inElement, paired];

/** A lone `pass` is as often the opposite of `fail`, unless a user is named just before it. */
function kindOf(place: NameInText): NameKind {
  const isLonePass = /^\$?pass$/i.test(place.name);
  return isLonePass && !/user|login/i.test(textBefore(place)) ? 'vague' : nameKindOf(place.name);
}

function takeLiteral(place: NameInText): void {
  const { text, name, found } = place;
  const forms = name.startsWith('--') ? [afterFlagInList] : FORMS;
  for (const { span, isDoubtful } of forms.flatMap((form) => form(place))) {
    if (!span) continue;
    const nameKind = kindOf(place);
    if (isDoubtful && nameKind === 'vague') continue;
    const file = isDoubtful ? { ...place.file, holdsSampleWords: true } : place.file;
    const [start, end] = span;
    if (isSecretValue({ name, nameKind, value: text.slice(start, end), file })) {
      found.push({ start, end, kind: nameKind === 'password' ? 'password' : 'secret value' });
    }
  }
}

/** The last word of a name that a value may follow: the `token` of `api_token =`, not of `tokenize(`. */
const LAST_WORD = new RegExp(
  String.raw`(?:${NAME_WORDS.join('|')})(?:${NAME_SUFFIX})?(?=[\s\\"'\x60\]:=<>([?,|])`,
  'iy',
);
const NAME_BEFORE = /(?<=([\w-]{1,80}))/y;

const DOTTED_NAME_BEFORE = /(?<=([\w.-]{1,120}))/y;

/** The other forms read only so far, which keeps the search linear. This one is for a value that goes on. */
const LONG_VALUE = /[\s\\"'`\]:=>|]{1,80}(?:[A-Za-z]{2,20} )?([\w.~+/=:%|\\!@#$^&*-]{1000})/dy;
const REST_OF_WORD = /[^\s"'`<,;]*/y;

/** Gives the offset at which it ends, since nothing in it need be searched again. */
function takeLongValue(text: string, nameEnd: number, found: Secret[]): number | undefined {
  const span = spanAt(LONG_VALUE, text, nameEnd);
  if (!span || !isRandom(text.slice(...span))) return undefined;
  const end = span[1] + (matchAt(REST_OF_WORD, text, span[1])?.[0].length ?? 0);
  found.push({ start: span[0], end, kind: 'secret value' });
  return end;
}

function findNamedValue(text: string, at: number, found: Secret[], file: FileKind): number | void {
  const lastWord = matchAt(LAST_WORD, text, at)?.[0];
  if (lastWord === undefined) return;
  const end = at + lastWord.length;
  const name = matchAt(NAME_BEFORE, text, end)?.[1] ?? '';
  takeValueInCommand({ text, file, name, end, found });

  const dottedName = matchAt(DOTTED_NAME_BEFORE, text, end)?.[1] ?? '';
  if (!isSecretName(dottedName) || PUBLIC_NAME.test(name)) return;
  // A header and a cookie have syntax of their own.
  if (!/(?:cookie|authorization)\d*$/i.test(name)) takeLiteral({ text, file, name: dottedName, end, found });
  return takeLongValue(text, end, found);
}

/** A cue has three characters, so `pw` is found with what follows it. */
const startsOf = (word: string): string[] =>
  word.length > 2 ? [word.slice(0, 3)] : [...' \t=:"\'>'].map((next) => word + next);
const WORD_STARTS = new Set(NAME_WORDS.flatMap(startsOf));

export const NAME_CUES: Cue[] = [...WORD_STARTS].map((text) => ({ text, find: findNamedValue }));
