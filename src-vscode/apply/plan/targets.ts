// Which file an edit is for. The paths that the reply gives come first, and then what the code itself shows.
import { isRefusal } from '../../../src-shared/errors';
import type { Edit } from '../parse/edit';
import { looksLikeAFile } from '../parse/file-types';
import { asksForChange, asksForNewFile, lastSentenceOf } from '../parse/wording';
import { landmarksOf } from '../suggest/in-style';
import { asksForImports, byContent, oneOf, thoseItBelongsIn, type Target } from './by-content';
import type { OpenFiles } from './open-files';
import type { Located } from './project';

const MAX_PATHS_TRIED = 8;

/** A sentence may mention a file that its block is not for: one that it imports, or that it is to be like. */
async function bySentence(files: OpenFiles, edit: Edit, located: Located[]): Promise<Target> {
  const { operation } = edit;
  const sentence = operation.form === 'code' ? lastSentenceOf(operation.code.intro) : '';
  const present = located.flatMap((other) => (other.is === 'present' ? [other.file] : []));
  const mayBeNew =
    operation.form === 'create' ||
    (operation.form === 'code' && (asksForNewFile(operation.code.intro) || /[:：]\W*$/.test(sentence)));
  const absent = mayBeNew ? located.flatMap((other) => (other.is === 'absent' ? [other.file] : [])) : [];
  const [only, another] = located;
  if (only && !another) {
    if (only.is === 'absent')
      return operation.form === 'code' && !mayBeNew ? byContent(files, edit, []) : only;
    if (
      only.is !== 'present' ||
      operation.form !== 'code' ||
      asksForChange(operation.code.intro) ||
      /[:：]\W*$/.test(sentence)
    )
      return only;
    const open = await files.open(only.file);
    if (isRefusal(open)) return only;
    await open.lines.makeOutline(files.project.job);
    return landmarksOf(open.lines, operation.code.lines).length > 0 ? only : byContent(files, edit, []);
  }
  const [created, second] = absent;
  const saysNew = operation.form === 'create' || /\b(?:creat\w+|new (?:file|module))\b/i.test(sentence);
  if (created && !second && saysNew) return { is: 'absent', file: created };
  const fitting = await thoseItBelongsIn(files, present, operation);
  if (fitting.length === 1 && absent.length === 0) return oneOf(fitting);
  return { is: 'ambiguous', files: [...(fitting.length > 0 ? fitting : present), ...absent] };
}

/** `previous` is the file of the edit before, however that was found. */
export async function targetOf(files: OpenFiles, edit: Edit, previous?: Target): Promise<Target> {
  const { operation, paths, namedBy } = edit;
  const isNew =
    operation.form === 'create' ||
    (operation.form === 'code' &&
      /\b(?:create\b|new file|\(new\))/i.test(lastSentenceOf(operation.code.intro)));
  const [label] = paths;
  if (namedBy === 'label' && label !== undefined) return files.locate(label, isNew);

  const located = new Map<string, Located>();
  for (const path of paths.slice(0, MAX_PATHS_TRIED)) {
    const found = await files.locate(path, isNew && paths.length === 1);
    // `os.path` in backticks is a path only if there is such a file.
    if (found.is === 'present' || looksLikeAFile(path))
      located.set('file' in found ? found.file.id : path, found);
  }
  if (namedBy === 'sentence' && located.size > 0) return bySentence(files, edit, [...located.values()]);
  const earlier = [...located.values()];
  if (earlier.length === 0 && previous?.is === 'present' && asksForImports(operation)) return previous;
  const [only] = earlier;
  if (operation.form !== 'code' && earlier.length === 1 && only?.is !== 'present') return only;
  return byContent(
    files,
    edit,
    earlier.flatMap((other) => (other.is === 'present' ? [other.file] : [])),
  );
}
