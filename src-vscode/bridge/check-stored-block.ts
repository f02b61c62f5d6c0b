// Checks the record of a block as it comes back from the browser.
import { isRecord } from '../../src-shared/peer';
import type { SentBlock as StoredBlock, SentFile as StoredFile } from '../../src-shared/protocol';
import { checkFlag, checkList, checkSource, checkText, invalid, type Fields } from './check-params';

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

function checkLinePair(value: unknown): [number, number] {
  const [first, last] = checkList(value, 'holds.lines', 2);
  if (Number.isSafeInteger(first) && Number.isSafeInteger(last)) return [Number(first), Number(last)];
  throw invalid('holds.lines', 'two whole numbers');
}

function checkStoredFile({ path, digest, lines, pickedLines, credentialFile }: Fields): StoredFile {
  const fromRoot = checkText(path, 'holds.path');
  if (fromRoot.split(/[/\\]/).includes('..')) throw invalid('holds.path', 'a path inside its root');
  return {
    path: fromRoot,
    digest: checkText(digest, 'holds.digest'),
    lines: lines === undefined ? undefined : checkLinePair(lines),
    pickedLines: pickedLines === undefined ? undefined : checkText(pickedLines, 'holds.pickedLines'),
    credentialFile:
      credentialFile === undefined ? undefined : checkText(credentialFile, 'holds.credentialFile'),
  };
}

export function checkStoredBlock(value: unknown): StoredBlock {
  const { roots, group, patterns, madeAt, isNamed } = fieldsOf(value);
  if (typeof madeAt !== 'number') throw invalid('holds.madeAt', 'a number');
  return {
    roots: checkList(roots, 'holds.roots')
      .map(fieldsOf)
      .map(({ root, prefix, files }) => ({
        root: checkText(root, 'holds.root'),
        prefix: checkText(prefix, 'holds.prefix'),
        files: checkList(files, 'holds.files').map(fieldsOf).map(checkStoredFile),
      })),
    group: group === undefined ? undefined : checkSource(group),
    patterns: checkList(patterns ?? [], 'holds.patterns').map((one) => checkText(one, 'holds.patterns[]')),
    madeAt,
    isNamed: checkFlag(isNamed, 'holds.isNamed'),
  };
}
