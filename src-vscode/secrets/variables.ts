import { isSecretName, SECRET_NAME } from './names';
import { MASK } from './secret';

/** What closes the name of an entry, as in `['token']`. */
const CLOSING_SIGNS = /['"\])]+$/;

/** `password: `, `'token' => ` or `secret=b` before Python's bytes. */
const NAME_AND_SIGN = String.raw`${SECRET_NAME}['"]? ?(?:=>|[:=]) ?(?:b(?=['"]))?`;

// A value may be megabytes long, so each runs lazily up to its end. A repeated group, as in `(?:[^']|\\.)+`, would
// keep a place to go back to for every character, and overflow the stack.

/** Up to a quote that no backslash escapes. The debugger may have cut that off. */
const between = (quote: string): string =>
  String.raw`${quote}(?!${quote}|$)[^]*?(?:(?<!\\)(?:\\\\)*${quote}|$)`;
const QUOTED = `${between("'")}|${between('"')}`;
/** `hunter2` in `{password=hunter2, id=1}`, or in `password=hunter2 id=1`, but no nested object or list. */
const BARE = String.raw`(?!b['"])[^\s'"[{(:=>,)}\]][^]*?(?= [\w.]{1,80}=|['",)}\]\n]|$)`;
const FIELD_IN_PREVIEW = new RegExp(`(${NAME_AND_SIGN})(${QUOTED}|${BARE})`, 'gi');

/** That a secret is missing is often the bug, and gives nothing away. */
const EMPTY = /^(?:undefined|null|nil|none|true|false|''|""|)$/i;

/**
 * Masks a debugger's value that has a secret's name, or such fields in its preview.
 * At run time a name is evidence enough: unlike in source code, the value beside it is the real one.
 */
export function maskByName(name: string, value: string, onMask: (secret: string) => void): string {
  if (isSecretName(name.replace(CLOSING_SIGNS, '')) && !EMPTY.test(value)) {
    onMask(value);
    return MASK;
  }
  return value.replace(FIELD_IN_PREVIEW, (field, nameAndSign: string, fieldValue: string) => {
    if (EMPTY.test(fieldValue.trim())) return field;
    onMask(fieldValue);
    return nameAndSign + MASK;
  });
}
