import { MASK } from './find';

const NAME = String.raw`(?:pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd)|secret|token|credentials?|authorization|cookie|(?:api|access|secret|private|signing|encryption)[_-]?key)(?:_?(?:hash|value|str|string))?`;
const SECRET_NAME = new RegExp(`${NAME}['"\\])]*$`, 'i');
/** `password: 'x'` in an object's preview, where the debugger may have cut off the closing quote, or shows none. */
const IN_PREVIEW = new RegExp(
  String.raw`(${NAME}['"]?(?: ?(?:=>|[:=]) ?)(?:b(?=['"]))?)('(?:[^'\\]|\\.)+'?|"(?:[^"\\]|\\.)+"?|(?!b['"])[^\s'"[{(:=>,)}\]][^'",)}\]\n]*)`,
  'gi',
);
/** That a secret is missing is often the bug, and gives nothing away. */
const EMPTY = /^(?:undefined|null|nil|none|true|false|''|""|)$/i;

/** At run time a name is evidence enough: unlike in source code, the value beside it is the real one. */
export function maskNamed(name: string, value: string, onMask: () => void): string {
  if (SECRET_NAME.test(name) && !EMPTY.test(value)) {
    onMask();
    return MASK;
  }
  return value.replace(IN_PREVIEW, (whole, before: string, shown: string) => {
    if (EMPTY.test(shown.trim())) return whole;
    onMask();
    return before + MASK;
  });
}
