import type { Lines } from '../activity/bundle-schema';
import { span } from '../activity/wording';
import { withVersion, type Version } from '../workspace/path-strings';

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
