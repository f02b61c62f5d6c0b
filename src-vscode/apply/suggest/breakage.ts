// Signs that a block was put in the wrong place: the file would no longer be sound. Each gives a reason to refuse it.
import { isClassHeader, isMethodHeader, nameDefinedBy } from '../../text/definitions';
import { bracketsLeftOpen, indentOf, isImport, quoted, spliced, withoutStrings } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { addedBy, removedBy, type Effect } from './effect';

const MAX_IMPORT_LINES = 200;

/** Counted with and without what strings and comments hold, since neither count is right for all code. */
export function unbalancedBrackets(file: FileLines, { changes }: Effect): string | undefined {
  const [removed, added] = [removedBy(file, changes), addedBy(changes)];
  const differs = (a: string[], b: string[]): boolean => bracketsLeftOpen(a) !== bracketsLeftOpen(b);
  const isUnbalanced =
    differs(removed, added) &&
    differs(withoutStrings(removed), withoutStrings(added)) &&
    bracketsLeftOpen(spliced(file.lines, changes)) !== 0;
  return isUnbalanced
    ? 'it would leave the file’s brackets unbalanced, so it is cut off or its place is not certain.'
    : undefined;
}

function isJson(lines: string[]): boolean {
  if (!/^[{[]/.test(lines[0] ?? '')) return false;
  try {
    JSON.parse(lines.join('\n'));
    return true;
  } catch {
    return false;
  }
}

export function brokenJson(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  return !isWhole && isJson(file.lines) && !isJson(spliced(file.lines, changes))
    ? 'the file would no longer be valid JSON. It needs more of the file’s lines around it.'
    : undefined;
}

/** A class, or a function of the top level, that the file has and would have once more. */
export function doubledDefinition(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const added = addedBy(changes);
  const removed = new Set(
    changes.flatMap((change) => file.definitionsWithin(change)).map(({ name }) => name),
  );
  const doubled = added.find((line) => {
    const indent = indentOf(line);
    const name =
      (indent === '' && /[{:(]$/.test(line)) || isClassHeader(line) ? nameDefinedBy(line) : undefined;
    if (name === undefined || removed.has(name)) return false;
    const namesakes = file.definitionsOf(name);
    const isStrayMethod = namesakes.some(
      (own) => own.indent !== indent && (own.header === line || isMethodHeader(line)),
    );
    return isStrayMethod || namesakes.filter((own) => own.indent === indent).length === 1;
  });
  return isWhole || doubled === undefined
    ? undefined
    : `${quoted([doubled])} would be in the file twice, so its place is not certain.`;
}

/** A method that is written from the margin, beside the imports, has not been moved into its class. */
export function methodOutsideClass(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const isMethod = (line: string): boolean =>
    isMethodHeader(line) && /^[\w$]+$/.test(nameDefinedBy(line) ?? '');
  const stray = isWhole ? undefined : addedBy(changes).find(isMethod);
  if (stray === undefined || file.definitions.some(({ line }) => isMethod(file.at(line)))) return undefined;
  return file.definitions.some(({ header }) => isClassHeader(header))
    ? `${quoted([stray])} would stand outside its class. It needs lines of the file around it.`
    : undefined;
}

/** The names that JavaScript's `import … from` binds more than once. */
function namesImportedTwice(lines: string[]): string[] {
  const head = lines.slice(0, MAX_IMPORT_LINES).join('\n');
  const names = [...head.matchAll(/^import ([\w$\s,{}*]{1,2000}) from ['"]/gm)].flatMap(([, bound = '']) =>
    bound.split(',').flatMap((one) => /([\w$]+)[\s}]*$/.exec(one)?.[1] ?? []),
  );
  return names.filter((name, at) => names.indexOf(name) < at);
}

export function doubledImport(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const added = addedBy(changes).filter(isImport);
  if (isWhole || added.length === 0) return undefined;
  return namesImportedTwice(spliced(file.lines, changes)).length > namesImportedTwice(file.lines).length
    ? `${quoted(added)} would import a name twice, so which import it replaces is not certain.`
    : undefined;
}
