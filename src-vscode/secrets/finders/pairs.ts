// Values in elements of XML, and in pairs where the name is itself a value.
import { bareAt, blockAt, quotedAt, spanAt } from './literals';
import { after, GAP, lineBefore, sticky, type Candidate, type NameInText } from './name-in-text';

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

export const inElement = ({ text, end }: NameInText): Candidate[] =>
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
export function paired(place: NameInText): Candidate[] {
  const { text, file } = place;
  const at = startOfValue(place);
  if (at === undefined) return [];
  const isInFlow = /[{,] *\w+: *$/.test(text.slice(Math.max(0, at - 12), at));
  const spans = blockAt(text, at, file) ?? [
    quotedAt(text, at) ?? bareAt(text, at, file, isInFlow ? 'word' : 'line'),
  ];
  return spans.map((span) => ({ span }));
}
