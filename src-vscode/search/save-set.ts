// Makes a set that gives the same as some Sources, or adds to one. Each asks the user before it writes the setting.
import * as vscode from 'vscode';
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { isRecord } from '../../src-shared/peer';
import { hasWildcard } from '../../src-shared/query';
import { holdsFiles, type Source } from '../../src-shared/source-kinds';
import { someOf } from '../../src-shared/text';
import { splitPatterns } from '../index/file-patterns';
import { filesMatching, skippedOnTheWay } from '../index/folder-contents';
import { FolderFiles } from '../index/folder-files';
import { allSets, findSet, levels, type Level, type NamedSet } from '../index/sets';
import { showFailure, withoutLinks } from '../notifications';
import { UNWATCHED } from '../pace';
import { parseUri, requireFolders } from '../workspace/access';
import { bringWindowForward } from '../workspace/editors';
import { identityOf } from '../workspace/item-of';
import { isVersionControlData } from '../workspace/path-strings';
import { originOf, placeOf, uriBelow, type Place } from '../workspace/paths';
import { placesFoundBy } from './matching-files';
import { hasCommentIn } from './set-comments';

/** A place whose `path` may be a pattern, or end in lines. */
interface Member extends Place {
  /** It comes from a set of all the workspace folders, and needs no folder's name before it. */
  isFromTop?: boolean;
  /** As `*.py` and `!tests` do, it holds at any depth. */
  isAnywhere?: boolean;
}

interface Chosen {
  /** A list for each Source, since one's exclusions do not hold for another. */
  members: Member[][];
  /** Those of the sets among the Sources. */
  instructions: string;
  /** Names what the set will not give as it was. */
  unkept: string[];
}

function patternsIn(folders: Level['folders'], patterns: string[]): Member[] {
  return patterns.flatMap((path) => {
    const isAnywhere = (path.startsWith('!') || hasWildcard(path)) && !/[/\\]./.test(path);
    return folders.map((folder) => ({ folder, path, isAnywhere, isFromTop: folders.length > 1 }));
  });
}

/** A pattern that starts with `!` would exclude the file. */
const memberAt = ({ folder, path }: Place, ending = ''): Member => ({
  folder,
  path: path === '' ? './' : path.replace(/^!/, './!') + ending,
});

function placeOfSource(source: Source): Place | undefined {
  const place =
    'uri' in source && holdsFiles(source) ? placeOf(originOf(parseUri(source.uri)).file) : undefined;
  return place && !isVersionControlData(place.path) ? place : undefined;
}

async function membersOf(source: Source): Promise<Member[]> {
  if (source.kind === 'matching') {
    // A search is kept as the files that it finds now.
    const found = await placesFoundBy(source.query, new Set(), UNWATCHED);
    return (
      found?.map((place) => memberAt(place)) ?? patternsIn(requireFolders(), splitPatterns(source.query))
    );
  }
  if (source.kind === 'set') {
    const set = findSet(source);
    return set ? patternsIn(set.level.folders, set.files) : [];
  }
  const place = placeOfSource(source);
  if (!place) return [];
  if (source.kind === 'file') return [memberAt(place)];
  if (source.kind !== 'snippet') return [memberAt(place, '/')];
  const { revision, cell } = originOf(parseUri(source.uri));
  return [memberAt(place, revision || cell ? '' : `:${source.startLine}-${source.endLine}`)];
}

/** What the user picks by name is served in spite of rules that hold for a set. */
async function whyNotAsItWas(source: Source): Promise<string | undefined> {
  const place = placeOfSource(source);
  if (!place || !('uri' in source)) return undefined;
  const skipped = await skippedOnTheWay(place.folder, place.path, UNWATCHED);
  if (skipped || source.kind === 'folder' || source.kind === 'codebase') return skipped?.reason;
  const file = await new FolderFiles(place.folder.uri).read(place.path);
  if (isRefusal(file)) return file.reason;
  const { revision, cell } = originOf(parseUri(source.uri));
  if (revision || cell) return 'kept as the whole file of today';
  const hasColumns = source.kind === 'snippet' && ((source.startColumn ?? 1) > 1 || source.endColumn);
  return hasColumns ? 'kept as whole lines' : undefined;
}

/** Call it before `chosenFrom`, which may take a while. */
function requireSavable(sources: Source[]): void {
  requireFolders();
  if (sources.some((source) => placeOfSource(source) ?? ['set', 'matching'].includes(source.kind))) return;
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'A set holds files and folders of the workspace. Choose some first.',
  );
}

async function chosenFrom(sources: Source[]): Promise<Chosen> {
  const members: Member[][] = [];
  const instructions = new Set<string>();
  const unkept = new Set<string>();
  for (const source of sources) {
    const own = await membersOf(source);
    const set = source.kind === 'set' ? findSet(source) : undefined;
    const { label } = identityOf(source);
    const why = await whyNotAsItWas(source);
    members.push(own);
    if (set?.instructions) instructions.add(set.instructions);
    else if (own.length === 0) unkept.add(label);
    if (why) unkept.add(`${label} (${why})`);
  }
  return { members, instructions: [...instructions].join('\n\n'), unkept: [...unkept] };
}

const covers = ({ folders }: Level, { members }: Chosen): boolean =>
  members.flat().every(({ folder }) => folders.some(({ index }) => index === folder.index));

function patternAt({ folders }: Level, { folder, path, isFromTop, isAnywhere }: Member): string {
  if (folders.length < 2 || isFromTop) return path;
  return path.replace(
    /^(!?)(\.\/)?/,
    (_, sign: string) => `${sign}${folder.name}/${isAnywhere ? '**/' : ''}`,
  );
}

/**
 * The patterns for the chosen Sources, to follow the `earlier` ones of a set. Beside `!tests`, the folder `qa/tests/`
 * would give nothing, so its files are then named last, where a full name wins over an exclusion.
 */
async function patternsFor(level: Level, { members }: Chosen, earlier: string[] = []): Promise<string[]> {
  const lists = members.map((own) => own.map((member) => patternAt(level, member)));
  const patterns = [...new Set(lists.flat())];
  const all = [...earlier, ...patterns];
  if (!all.some((pattern) => pattern.startsWith('!'))) return patterns;
  async function namesChosenBy(some: string[]): Promise<string[]> {
    const { places } = await filesMatching(some, level.folders, UNWATCHED);
    return places.map((place) => patternAt(level, memberAt(place)));
  }
  const given = new Set(await namesChosenBy(all));
  const lost = new Set<string>();
  for (const list of [earlier, ...lists]) {
    for (const name of await namesChosenBy(list)) if (!given.has(name)) lost.add(name);
  }
  return [...patterns.filter((pattern) => !lost.has(pattern)), ...lost];
}

const NAMES_SHOWN = 12;
/** Stands for a line break in the box for instructions, which has one line. */
const LINE_BREAK = '⏎';

const listed = (names: string[]): string => withoutLinks(someOf(names, NAMES_SHOWN));

const warningOn = ({ unkept }: Chosen): string =>
  unkept.length > 0 ? ` A set cannot keep ${listed(unkept)}.` : '';

/** VS Code does not say where the user's own settings are. */
function settingsFileOf({ target, folders }: Level): vscode.Uri | undefined {
  if (target === vscode.ConfigurationTarget.Global) return undefined;
  const { workspaceFile } = vscode.workspace;
  if (target === vscode.ConfigurationTarget.Workspace && workspaceFile) return workspaceFile;
  return folders[0] && uriBelow(folders[0].uri, '.vscode/settings.json');
}

/** Whether writing the setting may erase a comment. If its file cannot be read, any set in it may have one. */
async function mayHaveComments(level: Level): Promise<boolean> {
  const file = settingsFileOf(level);
  const bytes = file && (await vscode.workspace.fs.readFile(file).then(undefined, () => undefined));
  if (!bytes) return Object.keys(level.value).length > 0;
  return hasCommentIn(new TextDecoder().decode(bytes), 'ctxbridge.sets');
}

/** Enter presses the first button, so that is the one which erases nothing. */
async function agreesToEraseComments(level: Level, name: string, patterns: string[]): Promise<boolean> {
  const detail = `VS Code writes the whole setting anew. To keep the comments, edit the set “${name}” by hand. It was to get: ${listed(patterns)}`;
  const choice = await vscode.window.showWarningMessage(
    'Saving this set erases any comments inside ctxbridge.sets.',
    { modal: true, detail },
    'Open Settings',
    'Save Anyway',
  );
  if (choice === 'Open Settings') {
    const file = settingsFileOf(level);
    if (file) await vscode.window.showTextDocument(file);
    else await vscode.commands.executeCommand('workbench.action.openSettingsJson');
  }
  return choice === 'Save Anyway';
}

/** With `instructions` it replaces the set, and without it adds to it. False when the user would rather keep comments. */
async function write(
  level: Level,
  name: string,
  patterns: string[],
  instructions?: string,
): Promise<boolean> {
  if ((await mayHaveComments(level)) && !(await agreesToEraseComments(level, name, patterns))) return false;
  const { target, folders } = level;
  const isSame = (other: Level): boolean =>
    other.target === target && other.folders[0]?.index === folders[0]?.index;
  // The setting is read anew, since it may have changed while the user was asked.
  const { value } = levels().find(isSame) ?? level;
  const old = Object.hasOwn(value, name) && isRecord(value[name]) ? value[name] : {};
  const isOther = (pattern: unknown): boolean => !patterns.some((added) => added === pattern);
  const kept = instructions === undefined ? [old.files ?? []].flat().filter(isOther) : [];
  // The new ones go last, so that `tests/util.py` gets in despite an earlier `!tests`.
  const entry: Record<string, unknown> = { ...old, files: [...kept, ...patterns] };
  if (instructions !== undefined) entry.instructions = instructions || undefined;
  const settings = vscode.workspace.getConfiguration('ctxbridge', folders[0]?.uri);
  await settings.update('sets', { ...value, [name]: entry }, target);
  return true;
}

function checkName(name: string, level: Level): vscode.InputBoxValidationMessage | undefined {
  const { Error, Warning } = vscode.InputBoxValidationSeverity;
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ -]*$/u.test(name)) {
    return { severity: Error, message: 'Type a name of letters, digits, spaces, - and _.' };
  }
  if (!Object.hasOwn(level.value, name)) return undefined;
  return {
    severity: Warning,
    message: 'A set has this name. Enter replaces its files.',
  };
}

/** A set that is replaced keeps its own instructions, unless the message has brought others. */
async function askForInstructions(name: string, level: Level, chosen: Chosen): Promise<string | undefined> {
  const old = allSets().find(
    (set) => set.name === name && set.level.target === level.target && covers(set.level, chosen),
  );
  const instructions = chosen.instructions || (old?.instructions ?? '');
  const value = instructions.replace(/\r?\n/g, LINE_BREAK);
  const typed = await vscode.window.showInputBox({
    title: 'Save as Set (2/2)',
    prompt: `Instructions for the model, which go before the files of “${name}”. Leave it empty for none.`,
    placeHolder: 'Instructions, such as: Keep the public API.',
    value,
    valueSelection: [value.length, value.length],
    ignoreFocusOut: true,
  });
  return typed === value ? instructions : typed?.replaceAll(LINE_BREAK, '\n').trim();
}

async function saveAsSet(chosen: Chosen, suggestedName = ''): Promise<void> {
  const level = levels().find((one) => covers(one, chosen));
  if (!level) return;
  const patterns = await patternsFor(level, chosen);
  const typed = await vscode.window.showInputBox({
    title: 'Save as Set (1/2)',
    prompt: `Saves ${listed(patterns) || 'no file'} in the workspace’s settings.${warningOn(chosen)}`,
    placeHolder: 'Name of the set',
    value: suggestedName,
    ignoreFocusOut: true,
    validateInput: (name) => checkName(name.trim(), level),
  });
  const name = typed?.trim();
  const instructions = name && (await askForInstructions(name, level, chosen));
  if (!name || instructions === undefined || !(await write(level, name, patterns, instructions))) return;
  void vscode.window.showInformationMessage(withoutLinks(`Saved the set. Type @set:${name} in any chat.`));
}

/** For the browser, which does not wait for the user. `others` name what the message held of other machines. */
export function offerToSave(sources: Source[], suggestedName: string, others: string[]): void {
  requireSavable(sources);
  bringWindowForward();
  chosenFrom(sources)
    .then((chosen) => saveAsSet({ ...chosen, unkept: [...chosen.unkept, ...others] }, suggestedName))
    .catch(showFailure);
}

export async function addToSet(sources: Source[]): Promise<void> {
  requireSavable(sources);
  const chosen = await chosenFrom(sources);
  const sets = allSets().filter(({ level, fault }) => !fault && covers(level, chosen));
  if (sets.length === 0) return saveAsSet(chosen);
  const rows: (vscode.QuickPickItem & { set?: NamedSet })[] = [
    ...sets.map((set) => ({ label: set.name, description: listed(set.files), set })),
    { label: 'New set…' },
  ];
  const row = await vscode.window.showQuickPick(rows, { title: 'Add to Set' });
  if (!row) return;
  if (!row.set) return saveAsSet(chosen);
  const { level, name, files } = row.set;
  const patterns = await patternsFor(level, chosen, files);
  if (!(await write(level, name, patterns))) return;
  void vscode.window.showInformationMessage(
    withoutLinks(`Added ${listed(patterns)} to ${name}.${warningOn(chosen)}`),
  );
}
