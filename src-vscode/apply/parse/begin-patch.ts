// *** Begin Patch, *** Update File: …, *** End Patch.
import { CUT_OFF, type Marked, type Operation } from './edit';
import { addedBy, readHunks } from './hunk-lines';

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = '*** Move to: ';

export const opensPatch = (line: string): boolean => line.trim() === '*** Begin Patch';
export const closesPatch = (line: string): boolean => line.trim() === '*** End Patch';
export const namesPatchedFile = (line: string): boolean => FILE_HEADER.test(line);

function operationsOf(verb: string, body: string[]): Operation[] {
  if (verb === 'Delete') return [{ form: 'delete' }];
  if (verb === 'Add') {
    const hasSigns = body.every((line) => line === '' || line.startsWith('+') || line.startsWith('@@'));
    return [{ form: 'create', lines: hasSigns ? addedBy(readHunks(body)) : body, finalNewline: true }];
  }
  const move = body[0]?.startsWith(MOVE) ? body[0].slice(MOVE.length).trim() : undefined;
  const edits = readHunks(move ? body.slice(1) : body).map((hunk): Operation => ({ form: 'hunk', hunk }));
  return move ? [{ form: 'rename', to: move }, ...edits] : edits;
}

export function readPatch(lines: string[]): Marked[] {
  const files: { verb: string; path: string; body: string[] }[] = [];
  let body: string[] = [];
  let isOpen = false;
  for (const line of lines) {
    const [, verb, path] = FILE_HEADER.exec(line) ?? [];
    if (verb && path) {
      body = [];
      files.push({ verb, path: path.trim(), body });
    } else if (line.startsWith('***') && (opensPatch(line) || closesPatch(line))) {
      body = [];
      isOpen = opensPatch(line);
    } else {
      body.push(line);
    }
  }
  const found = files.flatMap(({ verb, path, body }) =>
    operationsOf(verb, body).map((operation): Marked => ({ operation, path })),
  );
  return isOpen
    ? [...found, { path: files.at(-1)?.path, operation: { form: 'broken', reason: CUT_OFF } }]
    : found;
}
