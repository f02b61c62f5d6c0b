// Every value under the `data` or `stringData` of a Kubernetes Secret is one, whatever its name.
import { endOfLine } from '../../../src-shared/text';
import { matchAt } from '../cue';
import type { Secret } from '../secret';
import { isExample, isTemplate } from '../values';
import { indentAt, linesBelow, quotedAt, STARTS_BLOCK, type Span } from './literals';

const KIND = 'value of a Kubernetes Secret';
const IS_SECRET = /kind"?: ?["']?Secret\b/;
/** `kind: Secret`, for which the group matches, or `data:`. */
const FIELD =
  /^[ \t]{0,200}(?:- )?"?(?:(kind)"?: ["']?Secret["']?,?|(?:data|stringData)"?:(?: \{)?)[ \t]*(?:#.*)?$/my;
const ENTRY = /"?[\w.-]{1,253}"?:[ \t]+/y;

/** The fields of one manifest, which may come in any order. */
interface Manifest {
  indent: number;
  isSecret: boolean;
  /** Where its `data:` and `stringData:` lines start. */
  data: number[];
}

const withoutComment = (value: string): string => (value.split(' #', 1)[0] ?? '').trimEnd();

/** Nothing, or what a template or the reader is to fill in. */
const isNoValue = (value: string): boolean =>
  /^(?:""|'')?,?$/.test(value) || isTemplate(value) || (/^[A-Za-z_ -]+$/.test(value) && isExample(value));

/** `"data":{"db":"…"}` and `data: {db: …}`, as `kubectl apply` keeps a copy in an annotation. */
const DATA_IN_ONE_LINE = /\b(?:data|stringData)"?: ?\{([^{}\n]{1,65536})\}/dg;
const VALUE_IN_LINE = /: ?(?:"((?:[^"\\]|\\.){1,8192})"|([^\s,"]+))/dg;

function takeInOneLine(text: string, found: Secret[]): void {
  for (const { 1: entries = '', index, indices } of text.matchAll(DATA_IN_ONE_LINE)) {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    const around = text.slice(Math.max(0, index - 500), index) + text.slice(to, to + 500);
    if (!IS_SECRET.test(around)) continue;
    for (const entry of entries.matchAll(VALUE_IN_LINE)) {
      const [start = 0, end = 0] = entry.indices?.findLast(Boolean) ?? [];
      if (!isNoValue(entries.slice(start, end)))
        found.push({ start: from + start, end: from + end, kind: KIND });
    }
  }
}

function takeValues(text: string, lines: Span[], found: Secret[]): void {
  let blockIndent = Infinity;
  for (const [start, end] of lines) {
    const indent = start - (text.lastIndexOf('\n', start) + 1);
    let value: Span = [start, end];
    if (indent <= blockIndent) {
      const at = start + (matchAt(ENTRY, text, start)?.[0].length ?? end - start);
      blockIndent = matchAt(STARTS_BLOCK, text, at) ? indent : Infinity;
      if (blockIndent === indent) continue;
      value = quotedAt(text, at) ?? [at, at + withoutComment(text.slice(at, end)).length];
    }
    if (!isNoValue(text.slice(...value))) found.push({ start: value[0], end: value[1], kind: KIND });
  }
}

export function findKubernetesSecrets(text: string, found: Secret[]): void {
  if (!IS_SECRET.test(text)) return;
  takeInOneLine(text, found);
  // A list holds manifests, so several may be open.
  const open: Manifest[] = [];
  const closeFrom = (indent: number): void => {
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      for (const start of last.isSecret ? last.data : []) takeValues(text, linesBelow(text, start), found);
      open.pop();
    }
  };
  for (let start = 0; start < text.length; start = endOfLine(text, start) + 1) {
    const indent = indentAt(text, start);
    const isBlank = /^[\n#{]?$/.test(text.charAt(start + indent));
    const startsEntry = text.startsWith('- ', start + indent - 2) && indent >= 2;
    if (text.startsWith('---', start)) closeFrom(0);
    else if (!isBlank) closeFrom(startsEntry ? indent : indent + 1);
    const field = matchAt(FIELD, text, start);
    if (!field) continue;
    if (open.at(-1)?.indent !== indent) open.push({ indent, isSecret: false, data: [] });
    const manifest = open.at(-1) as Manifest;
    if (field[1]) manifest.isSecret = true;
    else manifest.data.push(start);
  }
  closeFrom(0);
}
