// The ways in which code and configuration give a value to a name: `password: tulip`, `setPassword("tulip")`,
// `<password>tulip</password>` and more. Each is one of `FORMS`, at the end, and only says where the value stands.
import type { Secret } from './secret';
import { bareAt, blockAt, matchAt, quotedAt, spanAt, type FileKind, type Offsets } from './syntax';

/** A name in a text, and the secrets found there so far. */
export interface NameInText {
  text: string;
  file: FileKind;
  name: string;
  /** Where the name ends. Every pattern is tried here. */
  end: number;
  found: Secret[];
}

/** A value that may be given to the name. If it `isDoubtful`, as in prose, plain words in it are no secret. */
interface Candidate {
  span: Offsets | undefined;
  isDoubtful?: boolean;
}

const sticky = (source: string, flags = ''): RegExp => new RegExp(source, `y${flags}`);

const GAP = String.raw`[ \t]{0,40}`;

/** The offset after `pattern`, when that follows the name. */
function after({ text, end }: NameInText, pattern: RegExp): number | undefined {
  const match = matchAt(pattern, text, end);
  return match ? end + match[0].length : undefined;
}

function quotedAfter(place: NameInText, pattern: RegExp): Offsets | undefined {
  const at = after(place, pattern);
  return at === undefined ? undefined : quotedAt(place.text, at);
}

export function textBefore({ text, name, end }: NameInText): string {
  const start = end - name.length;
  return text.slice(Math.max(0, start - 200), start);
}

/** What stands before the name on its line, as far as that is near. */
function lineBefore(place: NameInText): string {
  const near = textBefore(place);
  return near.slice(near.lastIndexOf('\n') + 1);
}

/** Indentation; the signs of a diff, a list and a comment; the words that set a variable; a name's own start. */
const LINE_START = /^[+-]?[ \t]*(?:[#;]+ ?|- )?(?:(?:export|set|ENV|ARG) +)?(?:["']|[\w.]+\[\d+\])?$/;

/** What may close a name: `"`, `']` or `\"`. */
const CLOSE = String.raw`(?:\\?["'\x60])?(?: ?\])?`;
/** A formatter puts a long string on the next line, and in Python also in brackets. */
const NEXT_LINE = String.raw`(?:\(?\n${GAP})?`;
const SIGNS = String.raw`${CLOSE}${GAP}(?:=>|[:?]?=(?![=~][\s="'$])|<-|\|\|=|:(?![:/]))${GAP}`;
const SIGN = sticky(SIGNS);
/** `: &str`, `[]`, Go's ` string`, and ` { get; set; }`. */
const TYPE = String.raw`\??: ?[\w&'<>.[\]|? ]{1,40}?|\[\w{0,20}\]| (?:As S|s)tring| \{ get;[^}\n]{0,20}\}`;
const DECLARATION = sticky(String.raw`(?:${TYPE})?${GAP}=${GAP}${NEXT_LINE}`);
/** An indented line that holds one value, and is no name with a value of its own or an entry of a list. */
const VALUE_BELOW = sticky(
  String.raw`${SIGNS}\n[ \t]{1,80}(?=(?:"[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s:#-][^\s:]{0,255}),?$)`,
  'm',
);
/** `hidden ? 'password' : 'text'`, and the route `'/:token' => 'users#show'`. */
const ASSIGNS_NOTHING = /(?:\? ["'`]?|\?["'`]|\/:)$/;
/** In Angular's `[password]="field"` and Vue's `:password="field"` the quotes hold code. */
const BINDING = /(?: \[| :|\bv-\w+:)$/;
/** After a closing quote, as in ``// pass: `first` and then``. */
const PROSE_GOES_ON = /["'`] (?!if |else |as |unless )[a-z]+ /y;
/** The name is inside the quotes too: `Environment="PASSWORD=tulip"`. */
const TO_CLOSING_QUOTE = /([^"\n]{1,1024}?)(?:"|'(?!\w)|[;,&] ?[\w ]{1,30}=)/dy;

/** `Bad password: expected text` and `# password: choose one`, not `{password: tulip}` or `# password: tulip`. */
function mayBeProse(before: string, signAndValue: string): boolean {
  if (!signAndValue.startsWith(':')) return false;
  if (LINE_START.test(before)) return /[#;]/.test(before) && /\w \w/.test(signAndValue);
  return !/[{,] *$/.test(before);
}

const isInString = (before: string): boolean =>
  ['"', "'"].some((quote) => before.split(quote).length % 2 === 0);

/** A value with no quotes of its own, which starts at `at`. */
function bareValue(place: NameInText, before: string, at: number): Candidate {
  const { text, file, name, end } = place;
  const sign = text.slice(end, at);
  const startsLine = LINE_START.test(before);
  if (file.syntax === 'config') {
    if (sign === '=' && /(?:^|[=\s])["']$/.test(before)) return { span: spanAt(TO_CLOSING_QUOTE, text, at) };
    // A script in YAML goes on after the value: `  PGPASSWORD=tulip psql`.
    const isInScript = sign === '=' && /^[A-Z\d_]+$/.test(name) && /^\s+(?:export )?$/.test(before);
    const isIniLine = sign.includes(' =') && /^\w+ $/.test(before);
    const span = bareAt(text, at, file, (startsLine || isIniLine) && !isInScript ? 'line' : 'word');
    return { span, isDoubtful: span && mayBeProse(before, text.slice(end, span[1])) };
  }
  // A string may hold configuration or a command: `"db.password=tulip9"`.
  if (file.syntax !== 'shell' && sign === '=' && isInString(before)) {
    return { span: bareAt(text, at, { ...file, syntax: 'unknown' }, 'word'), isDoubtful: true };
  }
  const span = bareAt(text, at, file, 'word');
  if (file.syntax === 'shell') return { span, isDoubtful: !sign.includes('=') };
  // Other text may be prose, or code that assigns a variable.
  const isWholeLine = startsLine && span && /^[,\n]?$/.test(text.charAt(span[1])) && !sign.startsWith(' ');
  return { span, isDoubtful: !isWholeLine && file.syntax !== 'data' };
}

/** `password: tulip`, `'password' => "tulip"` and `password: str = "tulip"`. */
function assigned(place: NameInText): Candidate[] {
  const { text, file, end } = place;
  const declared = quotedAfter(place, DECLARATION);
  const at = after(place, VALUE_BELOW) ?? after(place, SIGN);
  if (!declared && at === undefined) return [];
  const before = lineBefore(place);
  if (ASSIGNS_NOTHING.test(before) || (BINDING.test(before) && /^\]?="/.test(text.slice(end, end + 3))))
    return [];
  // In a shell, backticks run a command.
  if (file.syntax === 'shell' && text.startsWith('=`', end)) return [];
  if (declared || at === undefined) return [{ span: declared }];

  const quoted = quotedAt(text, at);
  if (quoted) return [{ span: quoted, isDoubtful: matchAt(PROSE_GOES_ON, text, quoted[1]) !== null }];
  const block = blockAt(text, at, file);
  if (block) return block.map((span) => ({ span }));
  // As in `arn:aws:secret:shop`.
  if (text[at - 1] === ':' && !LINE_START.test(before)) return [];
  return [bareValue(place, before, at)];
}

/** `|| `, `) or `, Ruby's `) { `, and Jinja's ` | default(`. */
const FALLBACK = sticky(
  String.raw`${CLOSE}(?:\)? ?(?:\|\||\?\?|\?:) ?|[)\]] or |\) \{ | ?\| ?default\()${NEXT_LINE}`,
);
const COMPARISON = sticky(String.raw`${CLOSE} [=!]==? `);
/** `${PASSWORD:-tulip}` in a shell, and `${PASSWORD:tulip}` in Spring. */
const DEFAULT_IN_REFERENCE = /(?<=\$\{[\w.-]{1,80}):[-=]?([^\s?+${}][^\s${}]{0,255})\}/dy;

/** `env.PASSWORD || "tulip"`, and `password == "tulip"`. */
function fallenBackOn(place: NameInText): Candidate[] {
  return [
    { span: quotedAfter(place, FALLBACK) },
    { span: quotedAfter(place, COMPARISON), isDoubtful: true },
    { span: spanAt(DEFAULT_IN_REFERENCE, place.text, place.end), isDoubtful: true },
  ];
}

/** `Server=`, `Data Source=`: what tells a connection string from statements that a semicolon separates. */
const CONNECTION_FIELD =
  /(?:^|[;"'] ?)(?:server|host|data source|user ?(?:id|name)?|uid|database|initial catalog|driver|dsn|endpoint) ?=/i;
const TO_SEMICOLON = / ?= ?((?:&\w{2,4};|[^;"'<\\\n]){1,256})/dy;

/** In `Server=db; Password = blue horse;` the value may hold anything but a semicolon. */
function inConnectionString(place: NameInText): Candidate[] {
  const { text, name, file } = place;
  const span = /^(?:password|pwd)$/i.test(name) ? spanAt(TO_SEMICOLON, text, place.end) : undefined;
  if (!span) return [];
  const before = lineBefore(place);
  if (!/(?:; ?|["'])$/.test(before) || (file.syntax === 'source' && !isInString(before))) return [];
  const following = text.slice(span[1], span[1] + 40);
  return CONNECTION_FIELD.test(before) || CONNECTION_FIELD.test(following) ? [{ span }] : [];
}

const SECOND_ARGUMENT = sticky(String.raw`["'] ?,\s{0,80}(?:default(?:_value)?[=:] ?)?`);
/** The calls that take a name and then its value. Others, and lists, hold two names: `("password", "email")`. */
const TAKES_NAME_AND_VALUE =
  /(?:define|(?:put|set|get|add|with)\w{0,20}|env\w{0,20}|fetch|insert|config|option|property)\(\s*["']$/i;
const ONLY_ARGUMENT = /\(/y;
const SETTER = /(?:^|\.)(?:[sS]et|[wW]ith)[A-Z_]\w*$|\.(?:password|\w*[sS]ecret|apiKey)$/;

/** `define('DB_PASSWORD', 'tulip')` and `setPassword("tulip")`. */
function passed(place: NameInText): Candidate[] {
  const only = quotedAfter(place, ONLY_ARGUMENT);
  if (only) return SETTER.test(place.name) ? [{ span: only }] : [];
  const second = quotedAfter(place, SECOND_ARGUMENT);
  return second && TAKES_NAME_AND_VALUE.test(textBefore(place)) ? [{ span: second }] : [];
}

const NEXT_IN_LIST = /["'],\s{0,80}(?=["'][^-])|["']?\n[ \t]{0,80}- (?!["']?-)/y;
const WORD_TO_LINE_END = /([^\s"'=:]\S{0,255}?);?(?:[ \t]{0,40}$|[ \t]{1,40}#)/dmy;

/** `["--password", "tulip"]`, and the same as a list in YAML. A program also declares its flags so. */
function afterFlagInList(place: NameInText): Candidate[] {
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
function spaced(place: NameInText): Candidate[] {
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

const CONTENT = String.raw`\s{0,80}(?:<!\[CDATA\[([^\n]{1,1024}?)\]\]>|([^<\s](?:[^<\n]{0,1022}[^<\s])?))\s{0,80}</`;
/** `<password>tulip</password>`. */
const ELEMENT = sticky(String.raw`(?<=<[\w:.-]{1,120})(?: [^<>\n]{0,200})?>${CONTENT}`, 'd');
/** `<property name="password">tulip</property>`. */
const NAMED_ELEMENT = sticky(
  String.raw`(?<=\b(?:name|key)=["'][^"'\n]{1,120})["'][^<>]{0,200}>${CONTENT}`,
  'd',
);
const TYPE_ELEMENT = String.raw`\s{0,80}<[\w-]{0,20}type>[^<]{0,80}</[\w-]{1,30}>`;
/** `<name>password</name> <value>tulip</value>`, a plist's `<key>` and `<string>`, and `name="password"><value>`. */
const VALUE_ELEMENT = sticky(
  String.raw`(?:</[\w-]{1,40}|["'][^<>]{0,200})>(?:${TYPE_ELEMENT})?\s{0,80}<(?:[\w-]{0,20}value|string)>${CONTENT}`,
  'di',
);

const inElement = ({ text, end }: NameInText): Candidate[] =>
  [ELEMENT, NAMED_ELEMENT, VALUE_ELEMENT].map((pattern) => ({ span: spanAt(pattern, text, end) }));

/** The name is itself a value: `name: `, `"ParameterKey": "`, `key="`, or Terraform's `variable "`. */
const AS_VALUE = /(?:(?:name|key|id)["']? *[:=] *["']?|\bvariable ")(?:[\w.-]+[:/ ]+)*$/i;
const ENDS_VALUE = /["',]|[ \t]{0,40}[\n#]/y;
/** Other fields, but not the end of this entry or the start of the next. */
const BETWEEN = String.raw`(?:(?![}>]|\n[ \t]*- |\b(?:name|key)["']? ?[:=])[^]){0,300}?`;
const VALUE_NAME = String.raw`(?<![\w-])(?:Parameter|default)?(?:value|default)["']?${GAP}[:=]${GAP}`;
const VALUE_FIELD = sticky(String.raw`["']?(?=[\s,])${BETWEEN}${VALUE_NAME}`, 'i');
/** `value="tulip" key="` or `- value: tulip` on the line above. The group is the value with its quotes. */
const VALUE_BEFORE = sticky(
  String.raw`(?<=(?:<\w{1,40} |- |\{\s{0,40}")${VALUE_NAME}(\S{1,256}?),?\s{1,80}"?(?:name|key)"? ?[:=] ?["']?[\w.:-]{1,120})`,
  'di',
);
/** A parameter of CloudFormation or ARM, or a field of Helm, holds its value one level down. */
const NESTED_VALUE = sticky(
  String.raw`["']?:${GAP}\{?\s(?:\s{0,80}"?(?:type|description|NoEcho|M\w{2}Length)"?:[^\n]{0,200}\n){0,5}\s{0,80}"?${VALUE_NAME}`,
  'i',
);

function startOfValue(place: NameInText): number | undefined {
  const isPair = after(place, ENDS_VALUE) !== undefined && AS_VALUE.test(lineBefore(place));
  if (!isPair) return after(place, NESTED_VALUE);
  return spanAt(VALUE_BEFORE, place.text, place.end)?.[0] ?? after(place, VALUE_FIELD);
}

/** `- name: DB_PASSWORD` with `value: tulip` below it, and `<add key="password" value="tulip"/>`. */
function paired(place: NameInText): Candidate[] {
  const { text, file } = place;
  const at = startOfValue(place);
  if (at === undefined) return [];
  const isInFlow = /[{,] *\w+: *$/.test(text.slice(Math.max(0, at - 12), at));
  const spans = blockAt(text, at, file) ?? [
    quotedAt(text, at) ?? bareAt(text, at, file, isInFlow ? 'word' : 'line'),
  ];
  return spans.map((span) => ({ span }));
}

const FORMS = [assigned, fallenBackOn, inConnectionString, passed, spaced, inElement, paired];

export function candidatesFor(place: NameInText): Candidate[] {
  return place.name.startsWith('--') ? afterFlagInList(place) : FORMS.flatMap((form) => form(place));
}
