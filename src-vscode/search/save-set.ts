// Makes a set, or adds to one. Each asks the user in VS Code before it writes the setting.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { isRecord } from '../../src-shared/peer';
import { searchesContents } from '../../src-shared/query';
import type { Source } from '../../src-shared/source-kinds';
import { splitPatterns } from '../index/file-patterns';
import { skippedOnTheWay } from '../index/folder-contents';
import { allSets, findSet, levels, type Level, type NamedSet } from '../index/sets';
import { showFailure, withoutLinks } from '../notifications';
import { UNWATCHED } from '../pace';
import { credentialPathOf, parseUri, requireFolders } from '../workspace/access';
import { bringWindowForward } from '../workspace/editors';
import { isVersionControlData } from '../workspace/path-strings';
import { originOf, placeOf, uriBelow, type Place } from '../workspace/paths';
import { hasCommentIn } from './set-comments';

const PATTERNS_SHOWN = 12;

/** A place whose `path` may be a pattern. */
interface Member extends Place {
  /** It comes from a set of all the workspace folders, and needs no folder's name before it. */
  isFromTop?: boolean;
}

const patternsIn = (folders: Level['folders'], patterns: string[]): Member[] =>
  patterns.flatMap((path) => folders.map((folder) => ({ folder, path, isFromTop: folders.length > 1 })));

function membersOf(source: Source): Member[] {
  if (source.kind === 'set') {
    const set = findSet(source);
    return set ? patternsIn(set.level.folders, set.files) : [];
  }
  if (source.kind === 'matching') {
    return searchesContents(source.query) ? [] : patternsIn(requireFolders(), splitPatterns(source.query));
  }
  if (!('uri' in source) || source.kind === 'tree') return [];
  const place = placeOf(originOf(parseUri(source.uri)).file);
  if (!place || isVersionControlData(place.path)) return [];
  const isFolder = source.kind === 'folder' || source.kind === 'codebase';
  // A pattern that starts with `!` would exclude the file.
  const path = place.path === '' ? './' : place.path.replace(/^!/, './!') + (isFolder ? '/' : '');
  return [{ ...place, path }];
}

/** What a set can hold of `sources`, and a sentence on the rest. */
interface Chosen {
  members: Member[];
  note: string;
}

export function chosenFrom(sources: Source[]): Chosen {
  requireFolders();
  const each = sources.map(membersOf);
  const members = each.flat();
  if (members.length === 0) {
    throw new BridgeError(
      'NOTHING_TO_GIVE',
      'A set holds files and folders of the workspace. Choose some first.',
    );
  }
  const others = each.filter((some) => some.length === 0).length;
  return { members, note: others > 0 ? ` ${others} left out, as no file of this workspace.` : '' };
}

function patternsAt({ folders }: Level, members: Member[]): string[] {
  const prefixed = ({ folder, path }: Member): string =>
    path.replace(/^(!?)(\.\/)?/, (_, sign: string) => `${sign}${folder.name}/`);
  return [
    ...new Set(
      members.map((member) => (folders.length > 1 && !member.isFromTop ? prefixed(member) : member.path)),
    ),
  ];
}

const covers = ({ folders }: Level, members: Member[]): boolean =>
  members.every(({ folder }) => folders.some(({ index }) => index === folder.index));

function listed(patterns: string[]): string {
  const more = patterns.length - PATTERNS_SHOWN;
  return withoutLinks(patterns.slice(0, PATTERNS_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : ''));
}

/** Says now what the set would leave out each time that it is used. */
async function warningOn(members: Member[]): Promise<string> {
  for (const { folder, path } of members) {
    const skipped = await skippedOnTheWay(folder, path, UNWATCHED);
    const reason = credentialPathOf(uriBelow(folder.uri, path)) ? 'it holds credentials' : skipped?.reason;
    if (reason) return withoutLinks(` A set leaves out ${path}: ${reason}.`);
  }
  return '';
}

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

/** False when the user would rather keep their comments. */
async function write(
  level: Level,
  name: string,
  patterns: string[],
  mode: 'replace' | 'add',
): Promise<boolean> {
  if ((await mayHaveComments(level)) && !(await agreesToEraseComments(level, name, patterns))) return false;
  const { target, folders } = level;
  const isSame = (other: Level): boolean =>
    other.target === target && other.folders[0]?.index === folders[0]?.index;
  // The setting is read anew, since it may have changed while the user was asked.
  const { value } = levels().find(isSame) ?? level;
  const old = Object.hasOwn(value, name) && isRecord(value[name]) ? value[name] : {};
  const isOther = (pattern: unknown): boolean => !patterns.some((added) => added === pattern);
  const kept = mode === 'add' ? [old.files ?? []].flat().filter(isOther) : [];
  // The new ones go last, so that `tests/util.py` gets in despite an earlier `!tests`.
  const entry = { ...old, files: [...kept, ...patterns] };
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
    message: 'A set has this name. Enter replaces its files, and keeps its instructions.',
  };
}

async function saveAsSet({ members, note }: Chosen, suggestedName = ''): Promise<void> {
  const level = levels().find((one) => covers(one, members));
  if (!level) return;
  const patterns = patternsAt(level, members);
  const typed = await vscode.window.showInputBox({
    title: 'Save as Set',
    prompt: `Saves ${listed(patterns)} in the workspace’s settings.${note}${await warningOn(members)}`,
    placeHolder: 'Name of the set',
    value: suggestedName,
    ignoreFocusOut: true,
    validateInput: (name) => checkName(name.trim(), level),
  });
  const name = typed?.trim();
  if (!name || !(await write(level, name, patterns, 'replace'))) return;
  void vscode.window.showInformationMessage(withoutLinks(`Saved the set. Type @set:${name} in any chat.`));
}

/** For the browser, which does not wait for the user. */
export function offerToSave(sources: Source[], suggestedName?: string): void {
  const chosen = chosenFrom(sources);
  bringWindowForward();
  saveAsSet(chosen, suggestedName).catch(showFailure);
}

export async function addToSet(chosen: Chosen): Promise<void> {
  const { members, note } = chosen;
  const sets = allSets().filter(({ level, fault }) => !fault && covers(level, members));
  if (sets.length === 0) return saveAsSet(chosen);
  const rows: (vscode.QuickPickItem & { set?: NamedSet })[] = [
    ...sets.map((set) => ({ label: set.name, description: listed(set.files), set })),
    { label: 'New set…' },
  ];
  const row = await vscode.window.showQuickPick(rows, { title: 'Add to Set' });
  if (!row) return;
  if (!row.set) return saveAsSet(chosen);
  const { level, name } = row.set;
  const patterns = patternsAt(level, members);
  if (!(await write(level, name, patterns, 'add'))) return;
  void vscode.window.showInformationMessage(
    withoutLinks(`Added ${listed(patterns)} to ${name}.${note}${await warningOn(members)}`),
  );
}
