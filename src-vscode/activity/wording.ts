// Small pieces of wording that the bundle and the live Sources share.
import { cutShort } from '../../src-shared/text';
import { withVersion, type Version } from '../workspace/path-strings';
import type { Lines, Pause, Problem, Variable } from './bundle-schema';

/** How a URI is named to the reader. */
export type PathOf = (uri: string) => string;

/** On one line, and cut short. */
export const shorten = (text: string, maxChars: number): string =>
  cutShort(text.includes('\n') ? text.replace(/\n\s*/g, ' ') : text, maxChars);

export function ago(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 120) return `${seconds}s ago`;
  if (seconds < 7200) return `${Math.round(seconds / 60)}m ago`;
  return `${Math.round(seconds / 3600)}h ago`;
}

/** `10-20`, or `10` for one line. */
export const span = ({ startLine, endLine }: Lines): string =>
  startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;

/** ` (ts 2304)`, or nothing. */
export function sourceAndCodeOf({ source, code }: Problem): string {
  const origin = [source, code].filter(Boolean).join(' ');
  return origin ? ` (${origin})` : '';
}

const frameLine = ({ name, uri, line }: Pause['frames'][number], pathOf: PathOf): string =>
  uri ? `${name} (${pathOf(uri)}:${line})` : name;

function variableLines(variables: Variable[], omitted = 0, indent = '  '): string[] {
  const lines = variables.flatMap(({ name, value, children = [], omitted }) => [
    `${indent}${name} = ${value}`,
    ...variableLines(children, omitted, `${indent}  `),
  ]);
  return omitted > 0 ? [...lines, `${indent}… ${omitted} more`] : lines;
}

export function pauseText(pause: Pause, pathOf: PathOf): string {
  const { exception, frames, moreFrames, scopes, watches, unreadScopes } = pause;
  const lines = exception ? ['Exception:', exception.replace(/^(?=.)/gm, '  ')] : [];
  lines.push('Call stack:');
  for (const frame of frames) {
    if (frame.skippedBefore) lines.push(`  … ${frame.skippedBefore} more`);
    lines.push(`${frame.focused ? '>' : ' '} ${frameLine(frame, pathOf)}`);
  }
  if (moreFrames) lines.push('  … more frames');
  for (const { name, variables, omitted } of scopes)
    lines.push(`${name}:`, ...variableLines(variables, omitted));
  if (watches.length > 0) lines.push('Watch:', ...variableLines(watches));
  if (unreadScopes.length > 0) lines.push(`Not read: ${unreadScopes.join(', ')}`);
  return lines.join('\n');
}

/** `encodeURIComponent` would leave round brackets as they are. */
const percentEncoded = (char: string): string =>
  `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** `Reference: [a.ts:1-2](a.ts#L1-L2)`. Characters that would end the link's text or its target early are escaped. */
export function referenceLine(path: string, lines: Lines & Version): string {
  const text = path.replace(/[[\]]/g, '\\$&').replaceAll('\n', ' ');
  const target = path.replaceAll('\\', '/').replace(/[ \t\n\r()<>#?%]/g, percentEncoded);
  const { startLine, endLine } = lines;
  const label = `${text}:${span(lines)}`;
  // The lines of a revision or a cell are not those of the file, so the link leads to none.
  if (lines.revision || lines.cell) return `Reference: [${withVersion(label, lines)}](${target})`;
  const anchor = startLine === endLine ? `L${startLine}` : `L${startLine}-L${endLine}`;
  return `Reference: [${label}](${target}#${anchor})`;
}
