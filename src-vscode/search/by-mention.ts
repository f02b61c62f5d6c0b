// What a reply names: files, some of their lines, and functions.
import type { Item } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/query';
import { estimateTokens } from '../../src-shared/tokens';
import { earlierText } from '../changes/sent-blocks';
import { sentIn } from '../changes/sent-so-far';
import { FilesByEnding, recentWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { credentialPathOf, parseUri, requireFolders } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/item-of';
import { nameOf, withoutSlash } from '../workspace/path-strings';
import { excerptOfLines } from '../workspace/reader';
import { findByExactPath } from './by-path';
import { filesNaming, occurrencesOf } from './by-reference';
import { definitionAround, nameOnLine } from './find/defined-names';

/** A name that more files than this may define, such as `main`, is not looked for. */
const MAX_DEFINING_FILES = 25;

/** Most of a reply's words, such as `cart.total`, name no file. One pass over the index spares looking for each. */
async function likelyPaths(words: string[], job: Job): Promise<string[]> {
  const nameIn = (word: string): string => nameOf(withoutSlash(word.replaceAll('\\', '/')));
  const wanted = new Set(words.map(nameIn).flatMap((name) => [name, `${name}/`]));
  const present = new Set<string>();
  for (const folder of requireFolders()) {
    for (const { names } of (await recentWalkOf(folder, job)).listings) {
      for (const name of names) if (wanted.has(name)) present.add(withoutSlash(name));
    }
  }
  return words.filter((word) => present.has(nameIn(word)) || parseQuery(word).form === 'lines');
}

/** The menu waits for this, so like a search it takes the watcher's word. */
export async function findMentioned(paths: string[], names: string[], job: Job): Promise<Item[]> {
  const items: Item[] = [];
  const byEnding = new FilesByEnding(job, recentWalkOf);
  for (const typed of await likelyPaths(paths, job)) {
    await job.pause('Searching');
    const files = await filesAt(typed, byEnding, job);
    items.push(...(files.length > 0 ? files : await linesAt(typed, byEnding, job)));
  }
  const mentionedUris = items.map(({ uri = '' }) => uri);
  if (names.length > 0) items.push(...(await findNamed(names, mentionedUris, job)));
  return [...new Map(items.map((item) => [item.content_source_id, item])).values()];
}

/** A model cannot ask for an ignored or a credential file. */
export const isOpenToReply = ({ ignored, uri = '' }: Item): boolean =>
  !ignored && !credentialPathOf(parseUri(uri));

/** What has exactly this path, or else the files whose paths end in it. One that is closed to a reply counts as absent. */
export async function filesNamed(
  typed: string,
  byEnding: FilesByEnding,
  job: Job,
): Promise<{ items: Item[]; isExact: boolean }> {
  const exact = (await findByExactPath(typed, job)).filter(isOpenToReply);
  if (exact.length > 0) return { items: exact, isExact: true };
  const ending: Item[] = [];
  for await (const { folder, path } of byEnding.find(typed)) ending.push(itemOf(sourceAt(folder, path)));
  return { items: ending.filter(isOpenToReply), isExact: false };
}

async function filesAt(typed: string, byEnding: FilesByEnding, job: Job): Promise<Item[]> {
  const { items, isExact } = await filesNamed(typed, byEnding, job);
  if (!isExact && items.length > 1) return [];
  // A bare word such as `test` is more often a word than a request for the folder.
  const isWord = ({ source }: Item): boolean => source.kind === 'folder' && !/[/\\]/.test(typed);
  return items.filter((item) => !isWord(item)).map((item) => ({ ...item, matched: undefined }));
}

/** `cart.py:40-80`. A shorter file is given whole, since the model has counted in some other version of it. */
async function linesAt(typed: string, byEnding: FilesByEnding, job: Job): Promise<Item[]> {
  const query = parseQuery(typed);
  if (query.form !== 'lines') return [];
  const { startLine, endLine } = query;
  const items: Item[] = [];
  for (const file of await filesAt(query.path, byEnding, job)) {
    const source = { kind: 'snippet', uri: file.uri ?? '', startLine, endLine } as const;
    const found = await excerptOfLines(source).catch(() => undefined);
    const tokens = found && estimateTokens(found.excerpt.text.slice(...(found.excerpt.range ?? [])));
    items.push(found ? itemOf({ ...source, endLine: found.endLine }, { tokens }) : file);
  }
  return items;
}

/** The functions and classes that a reply names. A name that several define counts only in a file that it names too. */
async function findNamed(names: string[], mentionedUris: string[], job: Job): Promise<Item[]> {
  const items: Item[] = [];
  for (const [at, naming] of (await filesNaming(names, job)).entries()) {
    const name = names[at] ?? '';
    const files = naming.filter(({ mayDefine }) => mayDefine);
    if (files.length > MAX_DEFINING_FILES) continue;
    const all = (await occurrencesOf(name, files, job)).filter(({ isDefinition }) => isDefinition);
    const choices = [
      all.filter(({ uri }) => mentionedUris.includes(uri.toString())),
      all.filter(({ file }) => file.role === 'source'),
      all,
    ];
    const [only, ...others] = choices.find((some) => some.length > 0) ?? [];
    const found = only && others.length === 0 ? definitionAround(only.lines, only.match.line) : undefined;
    if (!only || !found?.name.endsWith(name)) continue;
    const { startLine, endLine } = found;
    const tokens = estimateTokens(only.lines.slice(startLine - 1, endLine).join('\n'));
    items.push(
      itemOf({ kind: 'snippet', uri: only.uri.toString(), startLine, endLine }, { label: name, tokens }),
    );
  }
  return items;
}

/** It looks only at what the conversation was sent, so a page learns nothing from the answer that it has not had. */
export async function namesSentIn(blockIds: string[], names: string[], job: Job): Promise<string[]> {
  const defined = new Set<string>();
  for (const file of sentIn({ blockIds }).files.filter(({ basis }) => basis !== 'parts')) {
    await job.pause('Searching');
    const whole = earlierText(file)?.text ?? '';
    if (!names.some((name) => whole.includes(name))) continue;
    const [first, last] = file.lines ?? [1, Infinity];
    const lines = whole.split('\n').slice(first - 1, last);
    for (const [at, line] of lines.entries()) {
      if (names.some((name) => line.includes(name))) defined.add(nameOnLine(line, lines[at + 1] ?? '') ?? '');
    }
  }
  return names.filter((name) => defined.has(name));
}
