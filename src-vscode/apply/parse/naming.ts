// Which file the prose around a block says that it is for.
import { isBlank } from '../../text/lines';
import type { Edit } from './edit';
import { looksLikeAFile } from './file-types';
import { labelIn, pathsInSentence } from './paths';
import { editInProse } from './prose-edits';
import { asksToSaveAbove } from './wording';

export type Naming = Pick<Edit, 'paths' | 'namedBy' | 'isForRenamed'>;

const MAX_LINES_ABOVE = 30;
const MAX_EARLIER_PATHS = 8;

export const labelled = (path: string): Naming => ({ paths: [path], namedBy: 'label' });

const isHeading = (line: string): boolean => /^(?:#{1,6} |(?:\d+\. )?\*\*[^*]+\*\*:?$)/.test(line);

/** The nearest line above a block that names any file. A label holds through the sentences under it. */
function namingAbove(prose: string[]): Naming | undefined {
  let mentioned: string[] = [];
  const nearest = prose
    .filter((line) => !isBlank(line))
    .slice(-MAX_LINES_ABOVE)
    .reverse();
  for (const line of nearest) {
    const label = labelIn(line);
    const isListed = /^\s*[-*+] /.test(line) && line !== nearest[0];
    if (label && !isListed) {
      const isContradicted =
        mentioned.some(looksLikeAFile) && !mentioned.some((path) => label.endsWith(path));
      return isContradicted ? { paths: [...mentioned, label], namedBy: 'sentence' } : labelled(label);
    }
    if (!mentioned.some(looksLikeAFile)) mentioned = [...mentioned, ...pathsInSentence(line)];
    if (isHeading(line)) break;
  }
  return mentioned.length > 0 ? { paths: mentioned, namedBy: 'sentence' } : undefined;
}

/** `Save this as half.py.` With a colon, it would speak of the next block. */
function namingBelow(prose: string[]): Naming | undefined {
  const line = prose.find((other) => !isBlank(other)) ?? '';
  const [path] = asksToSaveAbove(line) ? pathsInSentence(line).filter(looksLikeAFile) : [];
  return path === undefined ? undefined : labelled(path);
}

/** `Rename a.js to a.ts and add types:` names one file. In `Rename a.js to b.js and create a.js:` it is a new one. */
function namingInRename(line: string): Naming | undefined {
  const { operation, paths: [oldPath = ''] = [] } = editInProse(line) ?? {};
  if (operation?.form !== 'rename' || pathsInSentence(line).filter(looksLikeAFile).length !== 2)
    return undefined;
  const isNamedAgain = pathsInSentence(
    line.slice(line.lastIndexOf(operation.to) + operation.to.length).replace(/^`/, ''),
  ).includes(oldPath);
  return { ...labelled(oldPath), isForRenamed: !isNamedAgain };
}

/** Goes through a reply's prose in order, since a heading or an earlier edit may name the file of later blocks. */
export class Namer {
  /** The paths of the last edit under the same heading. */
  private earlier: string[] = [];
  /** The headings that the next block stands under, outermost first. */
  private headings: { level: number; paths: string[] }[] = [];

  namingBetween(above: string[], below: string[]): Naming {
    for (const line of above) this.noteHeading(line);
    const renaming = namingInRename(above.findLast((line) => !isBlank(line)) ?? '');
    if (renaming) return renaming;
    const named = namingAbove(above);
    if (named && (named.namedBy === 'label' || named.paths.some(looksLikeAFile))) return named;
    const words = named?.paths ?? [];
    const headed = this.headings.findLast(({ paths }) => paths.length > 0)?.paths;
    if (headed && this.earlier.length === 0) return { paths: headed, namedBy: 'sentence' };
    return namingBelow(below) ?? { paths: [...words, ...this.earlier], namedBy: 'earlier' };
  }

  remember(paths: string[]): void {
    this.earlier = paths.filter(looksLikeAFile).slice(0, MAX_EARLIER_PATHS);
  }

  private noteHeading(line: string): void {
    const level = /^#{1,6}(?= )/.exec(line)?.[0].length;
    if (level === undefined) return;
    const outer = this.headings.filter((heading) => heading.level < level);
    this.headings = [...outer, { level, paths: pathsInSentence(line).filter(looksLikeAFile) }];
    this.earlier = [];
  }
}
