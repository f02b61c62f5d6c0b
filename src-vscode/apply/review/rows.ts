// The rows of the review's list, as plain data:
//
//   cart.py        suggested +4 −2 · src
//   config.py      refused +1 −1
//     Refused edit LIMIT = 5
//       “LIMIT = 4” is not in the file.
//   Unused block   npm install
//   Run            npm install
import { escapeControls } from '../../../src-shared/block/format';
import { diffLines } from '../../text/line-diff';
import { nameOf } from '../../workspace/path-strings';
import { isOffered, type LooseCode, type PlannedFile } from '../plan/project';
import { asShown, type Contents, type Entry } from './contents';

export interface Row {
  /** The same from one drawing to the next, so that the selection stays. */
  id: string;
  /** A `caution` or a `remark` is one line of a sentence about the row above it. */
  kind: PlannedFile['status'] | 'loose' | 'command' | 'caution' | 'remark';
  label: string;
  description: string;
  tooltip: string;
  children: Row[];
  /** The file that Enter shows. */
  entry?: Entry;
  /** The code that Enter places. */
  code?: LooseCode;
  /** The command that Enter asks about. */
  command?: string;
}

/**
 * Files whose contents get run without the user starting them, so that an edit to one deserves a closer look. Each
 * pattern matches the end of a path, from the start of one of its names.
 */
const RUNNERS: [pattern: RegExp, what: string][] = [
  [/\.vscode\/tasks\.json/, 'VS Code’s tasks, which can start when the folder opens'],
  [/\.vscode\/launch\.json/, 'the commands that the debugger starts'],
  [/\.vscode\/settings\.json|[^/]*\.code-workspace/, 'VS Code’s settings, which can name programs to run'],
  [
    /\.?mcp\.json|\.(claude|gemini)\/settings[^/]*\.json|\.cursor\/hooks\.json/,
    'programs that an assistant starts',
  ],
  [/\.devcontainer\/.+|\.devcontainer\.json|\.gitpod\.yml/, 'commands that run when the container is made'],
  // .husky/pre-commit, lefthook-local.yml, .lintstagedrc.json
  [
    /\.(husky|git-?hooks|lefthook)\/.+|\.?lefthook[^/]*|\.pre-commit-config\.ya?ml|\.overcommit\.yml/,
    'git hooks',
  ],
  [/\.(huskyrc|lintstagedrc|simple-git-hooks)[^/]*|lint-staged\.config\.\w+/, 'git hooks'],
  [/\.gitconfig|\.gitattributes|\.gitmodules/, 'git’s settings, which can name programs to run'],
  [
    /\.(github|gitea|forgejo)\/(workflows|actions)\/.+|\.(circleci|buildkite|woodpecker)\/.+/,
    'a CI workflow',
  ],
  [
    /(\.gitlab-ci|\.travis|\.drone|\.?appveyor|(azure|bitbucket)-pipelines|cloudbuild)\.ya?ml/,
    'a CI workflow',
  ],
  [/Jenkinsfile/, 'a CI workflow'],
  [
    /package\.json|composer\.json|setup\.py|pyproject\.toml|Gemfile|binding\.gyp/,
    'scripts that run on install',
  ],
  [
    /\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|\.cargo\/config(\.toml)?/,
    'settings that can name programs to run',
  ],
  // The editor's language support builds or loads these as soon as they change.
  [
    /build\.rs|[^/]*\.gradle(\.kts)?|gradlew|mvnw|CMakeLists\.txt/,
    'a build script, which the editor may run',
  ],
  [
    /(eslint|prettier)\.config\.[cm]?[jt]s|\.(eslint|prettier)rc\.[cm]?js/,
    'code that the editor’s linter loads',
  ],
  [/conftest\.py|(site|user)customize\.py|[^/]*\.pth/, 'code that Python or its test discovery loads'],
  // .bashrc, .zshenv, .bash_profile, Microsoft.PowerShell_profile.ps1
  [/\.(ba|z|k|t?c)shrc|\.(bash_|z)?(profile|login|logout)|\.bash_aliases|\.zshenv/, 'a shell’s startup file'],
  [/config\.fish|[^/]*profile\.ps1|\.envrc|\.?mise\.toml/, 'a shell’s startup file'],
];

const AT_END = RUNNERS.map(([{ source }, what]) => ({ pattern: new RegExp(`(^|/)(${source})$`, 'i'), what }));

/** What the file is, if it is such a file. `path` has forward slashes. */
export const whatRunsIn = (path: string): string | undefined =>
  AT_END.find(({ pattern }) => pattern.test(path))?.what;

const changedLines = (before: string[], after: string[]): number =>
  diffLines(before, after).reduce((sum, change) => sum + change.newTo - change.newFrom, 0);

/** Whether some line changes only in the white space at its ends, which the diff editor can be set to hide. */
function changesOnlySpace({ before, after }: PlannedFile): boolean {
  if (before === undefined || after === undefined) return false;
  const trimmed = (text: string): string[] => text.split('\n').map((line) => line.trim());
  return changedLines(before.split('\n'), after.split('\n')) > changedLines(trimmed(before), trimmed(after));
}

interface EditorSetup {
  /** The value of `diffEditor.ignoreTrimWhitespace`. */
  hidesSpace: boolean;
  usesTrash: boolean;
}

/** What the user should know before accepting a file, and its diff does not show. */
export function cautionsFor(planned: PlannedFile, { hidesSpace, usesTrash }: EditorSetup): string[] {
  const cautions: string[] = [];
  const runner = whatRunsIn(planned.path);
  if (runner) cautions.push(`Runs on its own: it holds ${runner}.`);
  if (planned.replacesSecrets) cautions.push('Secrets are replaced or removed. You are asked first.');
  if (planned.action === 'delete') {
    cautions.push(
      usesTrash
        ? 'Goes to the trash. On a drive with none, it is deleted permanently.'
        : 'Deleted permanently, with no trash. Only Undo Last Applied Reply brings it back.',
    );
  }
  if (hidesSpace && changesOnlySpace(planned)) {
    cautions.push('White space changes too, which the diff is set to hide.');
  }
  return cautions;
}

/** A list does not wrap its rows, and this many characters fit a side bar of the usual width. */
const WIDTH = 32;
const LINE = new RegExp(`\\S.{0,${WIDTH - 1}}(?=\\s|$)|\\S{1,${WIDTH}}`, 'gu');
const MAX_TOOLTIP_LINES = 20;
const MAX_TOOLTIP_CHARS = 2000;

function addSentence(parent: Row, kind: 'caution' | 'remark', sentence = ''): void {
  const tooltip = escapeControls(sentence);
  for (const [at, description] of (tooltip.match(LINE) ?? []).entries()) {
    const id = `${parent.id}/${parent.children.length}`;
    const line = { id, label: '', description, tooltip, children: [] };
    parent.children.push({ ...parent, ...line, kind: at === 0 ? kind : 'remark' });
  }
}

/** Such as `suggested +4 −2 · new`. */
export function stateOf(planned: PlannedFile): string {
  const { status, action, from, added, removed } = planned;
  if (!isOffered(planned)) return status === 'unchanged' ? 'already there' : status;
  const changes = { edit: '', create: ' · new', delete: ' · deleted', rename: ` · renamed from ${from}` };
  return escapeControls(`${status} +${added} −${removed}${changes[action]}`);
}

function codeRow(code: LooseCode, id: string, label: string): Row {
  const text = code.lines.slice(0, MAX_TOOLTIP_LINES).join('\n').slice(0, MAX_TOOLTIP_CHARS);
  const tooltip = `Line ${code.line} of the reply. ${code.reason ?? ''}\n\n${text}`;
  const description = escapeControls(code.start);
  const row: Row = { id, kind: 'loose', label, description, tooltip, children: [], code };
  addSentence(row, 'remark', code.reason);
  return row;
}

function fileRow(entry: Entry, setup: EditorSetup): Row {
  const planned = asShown(entry);
  const { path, status, reason, loose = [] } = planned;
  const name = nameOf(path);
  const folder = path.slice(0, -name.length - 1);
  const row: Row = {
    id: entry.id,
    kind: status,
    label: escapeControls(name) || 'Code with no path',
    description: stateOf(planned) + (folder && ` · ${escapeControls(folder)}`),
    tooltip: escapeControls(`${path}: ${stateOf(planned)}. ${reason ?? ''}`),
    children: [],
    entry: isOffered(planned) ? entry : undefined,
    code: isOffered(planned) ? undefined : loose[0],
  };
  for (const caution of isOffered(planned) ? cautionsFor(planned, setup) : [])
    addSentence(row, 'caution', caution);
  if (!loose.some((code) => code.reason)) addSentence(row, 'remark', reason);
  for (const [at, code] of loose.entries()) {
    row.children.push(codeRow(code, `${row.id} edit ${code.line} ${at}`, 'Refused edit'));
  }
  return row;
}

function commandRow(command: string, id: string): Row {
  const description = escapeControls(command);
  return { id, kind: 'command', label: 'Run…', description, tooltip: description, children: [], command };
}

export function rowsOf({ id, entries, unused, commands }: Contents, setup: EditorSetup): Row[] {
  const blocks = unused.map((code, at) => codeRow(code, `${id} block ${code.line} ${at}`, 'Unused block'));
  const runs = commands.map((command, at) => commandRow(command, `${id} command ${at}`));
  return [...entries.map((entry) => fileRow(entry, setup)), ...blocks, ...runs];
}
