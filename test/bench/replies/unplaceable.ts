// Edits whose text to find is in a real file several times, or not at all.
import { MASK } from '../../../src-vscode/secrets/secret';
import { indentOf, isBlank, oldSide, type Change, type Line } from './change';
import { beginPatch, diffWithoutNumbers, searchReplace } from './hunks';
import { commentIn, type Random } from './prose';

const NAME = /\b[a-z_]\w{3,}\b/gi;

/** Every run of `length` lines that begins and ends with code and holds no secret. */
function runsOf({ lines }: Change, length: number) {
  const texts = oldSide(lines);
  return texts
    .map((_, start) => texts.slice(start, start + length))
    .filter((run) => run.length === length && !isBlank(run[0]) && !isBlank(run.at(-1)))
    .map((run) => run.join('\n'))
    .filter((run) => !run.includes(MASK));
}

/** Puts a new line in the place of the run's middle one, in one of three forms. */
function editOf(path: string, run: string, random: Random) {
  const lines = run.split('\n').map((text): Line => ({ sign: ' ', text }));
  const middle = lines.length >> 1;
  const text = indentOf(lines[middle].text) + commentIn(path, 'The caller sees to this now.');
  lines[middle].sign = '-';
  const change = { path, lines: lines.toSpliced(middle + 1, 0, { sign: '+', text }) };
  return random.pick([
    searchReplace(change, random),
    diffWithoutNumbers(change, random),
    beginPatch([change], random),
  ]);
}

/** One to five lines that stand in the file, exactly, at least twice. Undefined when there are none. */
export function ambiguousEdit(change: Change, random: Random) {
  for (let length = 1 + random.int(5); length > 0; length--) {
    const seen = new Set<string>();
    const repeated = new Set<string>();
    for (const run of runsOf(change, length)) (seen.has(run) ? repeated : seen).add(run);
    if (repeated.size > 0) return editOf(change.path, random.pick([...repeated]), random);
  }
}

/** One to seven lines of the file with one name changed, so that they are not there however space is treated. */
export function absentEdit(change: Change, random: Random) {
  const { int, pick } = random;
  const run: string | undefined = pick(runsOf(change, 1 + int(7)).filter((run) => run.match(NAME)));
  if (!run) return;
  const { 0: name, index } = pick([...run.matchAll(NAME)]);
  const other = pick([`${name}s`, `${name}2`, `_${name}`, name[0] + name.slice(2)]);
  const altered = run.slice(0, index) + other + run.slice(index + name.length);
  const squeezed = (text: string) => text.replace(/\s/g, '');
  if (squeezed(oldSide(change.lines).join('')).includes(squeezed(altered))) return;
  return editOf(change.path, altered, random);
}
