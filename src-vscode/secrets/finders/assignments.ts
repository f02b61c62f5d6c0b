// Values that a sign gives to a name: `password: tulip`, `'password' => "tulip"`, `env.PASSWORD || "tulip"`.
import { matchAt } from '../cue';
import { bareAt, blockAt, quotedAt, spanAt } from './literals';
import {
  after,
  GAP,
  LINE_START,
  lineBefore,
  quotedAfter,
  sticky,
  type Candidate,
  type NameInText,
} from './name-in-text';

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

export function assigned(place: NameInText): Candidate[] {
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

export function fallenBackOn(place: NameInText): Candidate[] {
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
export function inConnectionString(place: NameInText): Candidate[] {
  const { text, name, file } = place;
  const span = /^(?:password|pwd)$/i.test(name) ? spanAt(TO_SEMICOLON, text, place.end) : undefined;
  if (!span) return [];
  const before = lineBefore(place);
  if (!/(?:; ?|["'])$/.test(before) || (file.syntax === 'source' && !isInString(before))) return [];
  const following = text.slice(span[1], span[1] + 40);
  return CONNECTION_FIELD.test(before) || CONNECTION_FIELD.test(following) ? [{ span }] : [];
}
