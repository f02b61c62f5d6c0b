// Values that follow a name with no sign between: the arguments of calls, directives and commands.
import { matchAt } from '../cue';
import { quotedAt, spanAt } from './literals';
import {
  after,
  LINE_START,
  lineBefore,
  quotedAfter,
  sticky,
  textBefore,
  type Candidate,
  type NameInText,
} from './name-in-text';

const SECOND_ARGUMENT = sticky(String.raw`["'] ?,\s{0,80}(?:default(?:_value)?[=:] ?)?`);
/** The calls that take a name and then its value. Others, and lists, hold two names: `("password", "email")`. */
const TAKES_NAME_AND_VALUE =
  /(?:define|(?:put|set|get|add|with)\w{0,20}|env\w{0,20}|fetch|insert|config|option|property)\(\s*["']$/i;
const ONLY_ARGUMENT = /\(/y;
const SETTER = /(?:^|\.)(?:[sS]et|[wW]ith)[A-Z_]\w*$|\.(?:password|\w*[sS]ecret|apiKey)$/;

/** `define('DB_PASSWORD', 'tulip')` and `setPassword("tulip")`. */
export function passed(place: NameInText): Candidate[] {
  const only = quotedAfter(place, ONLY_ARGUMENT);
  if (only) return SETTER.test(place.name) ? [{ span: only }] : [];
  const second = quotedAfter(place, SECOND_ARGUMENT);
  return second && TAKES_NAME_AND_VALUE.test(textBefore(place)) ? [{ span: second }] : [];
}

const NEXT_IN_LIST = /["'],\s{0,80}(?=["'][^-])|["']?\n[ \t]{0,80}- (?!["']?-)/y;
const WORD_TO_LINE_END = /([^\s"'=:]\S{0,255}?);?(?:[ \t]{0,40}$|[ \t]{1,40}#)/dmy;

/** `["--password", "tulip"]`, and the same as a list in YAML. A program also declares its flags so. */
export function afterFlagInList(place: NameInText): Candidate[] {
  const { text, file } = place;
  const at = after(place, NEXT_IN_LIST);
  if (at === undefined) return [];
  const span = quotedAt(text, at) ?? spanAt(WORD_TO_LINE_END, text, at);
  return [{ span, isDoubtful: file.syntax === 'source' }];
}

const SPACE = /[ \t]{1,40}/y;
const STATEMENT_END = /["'][ \t]{0,40}(?:$|[;#)}]|\/\/)/my;
/** `#define PASSWORD`, `ENV PASSWORD`, nginx's `set $password`, and fish's `set -x PASSWORD`. */
const DIRECTIVE = /^[ \t]*(?:#define|ENV|SetEnv|\w+_(?:header|param)|set(?: -\w+)*) +\$?$/;
/** SQL's `CREATE ROLE ann WITH PASSWORD`, and Clojure's `:password`. */
const INTRODUCES_NAME = /\b(?:WITH|LOGIN|ENCRYPTED|(?:CREATE|ALTER) (?:USER|ROLE) .*|set) +$|[\s{]:$/i;
/** Where nginx passes a request on, and two programs whose argument is no password. */
const TAKES_NO_PASSWORD = /^(?:(?:proxy|fastcgi|uwsgi|scgi|grpc|memcached)_pass|pass|passwd)$/;

/** `ENV DB_PASSWORD tulip`, `requirepass tulip`, and Gradle's `storePassword "tulip"`. */
export function spaced(place: NameInText): Candidate[] {
  const { text, file, name } = place;
  const at = after(place, SPACE);
  if (at === undefined || TAKES_NO_PASSWORD.test(name)) return [];
  const quoted = quotedAt(text, at);
  const hasBareValues = file.syntax !== 'source' && file.syntax !== 'data';
  const word = hasBareValues ? spanAt(WORD_TO_LINE_END, text, at) : undefined;
  if (!quoted && !word) return [];

  const before = lineBefore(place);
  if (DIRECTIVE.test(before)) return [{ span: quoted ?? word }];
  const startsLine = LINE_START.test(before) && !/[#;"']/.test(before);
  if (!quoted) return startsLine ? [{ span: word, isDoubtful: file.syntax !== 'config' }] : [];
  const isStatement = startsLine && matchAt(STATEMENT_END, text, quoted[1]);
  return isStatement || INTRODUCES_NAME.test(before) ? [{ span: quoted }] : [];
}
