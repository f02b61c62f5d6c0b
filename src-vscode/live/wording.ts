import type { Lines, Pause, Problem, Variable } from '../bundle/schema';

/** How a URI is named to the reader. */
export type PathOf = (uri: string) => string;

/** On one line, with an ellipsis where it was cut. */
export function shorten(text: string, maxChars: number): string {
  const line = text.includes('\n') ? text.replace(/\n\s*/g, ' ') : text;
  return line.length > maxChars ? `${line.slice(0, maxChars).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export function ago(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 120) return `${seconds}s ago`;
  return seconds < 7200 ? `${Math.round(seconds / 60)}m ago` : `${Math.round(seconds / 3600)}h ago`;
}

export const span = ({ startLine, endLine }: Lines): string =>
  startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;

/** A clickable link. Characters that would end its text or its target early are escaped. */
export function referenceLine(path: string, lines: Lines): string {
  const text = path.replace(/[[\]]/g, '\\$&').replace(/\n/g, ' ');
  const target = path
    .replaceAll('\\', '/')
    .replace(
      /[ \t\n\r()<>#?%]/g,
      (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
    );
  return `Reference: [${text}:${span(lines)}](${target}#L${span(lines).replace('-', '-L')})`;
}

export function originOf({ source, code }: Problem): string {
  const origin = [source, code].filter(Boolean).join(' ');
  return origin && ` (${origin})`;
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
  const { frames, moreFrames, scopes, watches, unreadScopes } = pause;
  return [
    'Call stack:',
    ...frames.map((frame) => `${frame.focused ? '>' : ' '} ${frameLine(frame, pathOf)}`),
    ...(moreFrames ? ['  … more frames'] : []),
    ...scopes.flatMap(({ name, variables, omitted }) => [`${name}:`, ...variableLines(variables, omitted)]),
    ...(watches.length > 0 ? ['Watch:', ...variableLines(watches)] : []),
    ...(unreadScopes.length > 0 ? [`Not read: ${unreadScopes.join(', ')}`] : []),
  ].join('\n');
}
