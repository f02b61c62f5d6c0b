import { escapeControls, fenced } from '../../src-shared/block/format';
import { MASK } from '../../src-shared/secrets/find';
import { count } from '../../src-shared/text';
import { ago, originOf, pauseText, shorten, span, type PathOf } from '../live/wording';
import type { ActivityEvent, Breakpoint, Bundle, GitStatus, Problem, Selection, State } from './schema';

const CAPS = {
  errors: 10,
  warnings: 5,
  tabs: 15,
  breakpoints: 10,
  events: 15,
  gitFiles: 8,
  repositories: 4,
  closed: 5,
  folds: 10,
  selections: 5,
  selectionChars: 6000,
  lineChars: 200,
};

const ASK_FOR_MORE =
  'Need more? Ask me for files by path, or for @problems, @diff, @terminal or @debug, and I will add them.';

function capped(items: string[], max: number, total = items.length): string[] {
  const shown = items.slice(0, max);
  return total > shown.length ? [...shown, `… ${total - shown.length} more`] : shown;
}

const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `## ${title}`, ...lines] : [];
const listed = (label: string, items: string[]): string[] =>
  items.length > 0 ? [`${label}: ${items.join(', ')}`] : [];

function code(text: string): string {
  const line = shorten(text, CAPS.lineChars);
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longest + 1);
  return longest > 0 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function describe(event: ActivityEvent, pathOf: PathOf): string {
  switch (event.kind) {
    case 'file_switch':
      return `switched to ${pathOf(event.toUri)}`;
    case 'file_save':
      return `saved ${pathOf(event.uri)}`;
    case 'text_change':
      return `edited ${pathOf(event.uri)} (${count(event.changeCount, 'change')})`;
    case 'debug_start':
      return `started debugging ${event.name} (${event.type})`;
    case 'debug_end':
      return `stopped debugging ${event.name}`;
    case 'diagnostic_change':
      return `now ${count(event.errors, 'error')}, ${count(event.warnings, 'warning')}`;
    case 'terminal_command':
      return `ran ${code(event.commandLine)}`;
    case 'terminal_exit':
      return `${code(event.commandLine)} ${event.exitCode === null ? 'ended' : `exited with ${event.exitCode}`}`;
    case 'breakpoint_change':
      return `breakpoints +${event.added} -${event.removed}${event.changed > 0 ? `, ${event.changed} changed` : ''}`;
  }
}

function story({ eventLog, timestamp }: Bundle, pathOf: PathOf): string[] {
  // An exit that comes straight after its command says all that the command would.
  const told = eventLog.filter((event, at) => {
    const next = eventLog[at + 1];
    return !(
      event.kind === 'terminal_command' &&
      next?.kind === 'terminal_exit' &&
      next.commandLine === event.commandLine
    );
  });
  const lines = told
    .slice(-CAPS.events)
    .map((event) => `${ago(Date.parse(timestamp) - event.timestamp)}: ${describe(event, pathOf)}`);
  const earlier = told.length - lines.length;
  return bullets(earlier > 0 ? [`… ${count(earlier, 'earlier event')}`, ...lines] : lines);
}

function editor({ activeEditor: active }: State, pathOf: PathOf): string[] {
  if (!active) return ['No file is active.'];
  const facts = [active.languageId, count(active.lineCount, 'line'), ...(active.isDirty ? ['unsaved'] : [])];
  const scope = active.symbols.map(({ name }) => shorten(name, 60)).join(' > ');
  return [
    `File: ${pathOf(active.uri)} (${facts.join(', ')})`,
    `Cursor: line ${active.cursorLine}, column ${active.cursorColumn}${scope && `, in ${scope}`}`,
    ...listed('Visible lines', active.visibleRange ? [span(active.visibleRange)] : []),
    ...listed('Folded lines', capped(active.folds.map(span), CAPS.folds)),
  ];
}

function selected(selection: Selection, pathOf: PathOf): string[] {
  const { snippet, uri, languageId } = selection;
  const fits = snippet.length <= CAPS.selectionChars;
  const end = fits
    ? snippet.length
    : snippet.lastIndexOf('\n', CAPS.selectionChars) + 1 || CAPS.selectionChars;
  const cut = fits ? [] : [`… ${count(snippet.length - end, 'more character')}`];
  return [`${pathOf(uri)}:${span(selection)}`, fenced(snippet.slice(0, end), languageId), ...cut];
}

function problems({ diagnostics, diagnosticTotals }: State, pathOf: PathOf): string[] {
  const line = (problem: Problem): string =>
    `${pathOf(problem.uri)}:${problem.line} ${shorten(problem.message, CAPS.lineChars)}${originOf(problem)}`;
  const list = (title: string, severity: Problem['severity']): string[] => {
    const total = diagnosticTotals[`${severity}s`];
    const lines = diagnostics.filter((problem) => problem.severity === severity).map(line);
    return section(`${title} (${total})`, bullets(capped(lines, CAPS[`${severity}s`], total)));
  };
  return [...list('Errors', 'error'), ...list('Warnings', 'warning')];
}

function failure({ state: { failedCommand: failed }, timestamp }: Bundle): string[] {
  if (!failed) return [];
  const when = ago(Date.parse(timestamp) - failed.timestamp);
  const head = `${code(failed.commandLine)} exited with ${failed.exitCode}, ${when}.`;
  if (failed.output === null) return [`${head} No output was captured.`];
  return [`${head} ${failed.outputIsCut ? 'The end of its' : 'Its'} output:`, fenced(failed.output, 'text')];
}

function debugging({ pause, debugSessions }: State, pathOf: PathOf): string[] {
  if (!pause) return listed('Running', debugSessions);
  return [
    `${pause.session} is paused (${shorten(pause.reason, CAPS.lineChars)}).`,
    fenced(pauseText(pause, pathOf), 'text'),
  ];
}

function breakpoint(
  { uri, line, enabled, condition, hitCondition, logMessage }: Breakpoint,
  pathOf: PathOf,
): string {
  return [
    `${pathOf(uri)}:${line}`,
    condition && `if ${code(condition)}`,
    hitCondition && `on hit ${code(hitCondition)}`,
    logMessage && `logs ${code(logMessage)}`,
    !enabled && '(disabled)',
  ]
    .filter(Boolean)
    .join(' ');
}

function repository(git: GitStatus, named: boolean, pathOf: PathOf): string[] {
  const files = (label: string, kind: keyof GitStatus['totals']): string[] =>
    listed(label, capped(git[kind].slice(0, CAPS.gitFiles).map(pathOf), CAPS.gitFiles, git.totals[kind]));
  const changes = [
    ...files('Conflicted', 'conflicted'),
    ...files('Staged', 'staged'),
    ...files('Modified', 'modified'),
    ...files('Untracked', 'untracked'),
  ];
  const head = [
    git.branch === null ? 'Detached HEAD' : `Branch ${git.branch}`,
    named && `in ${pathOf(git.folder)}`,
    git.ahead + git.behind > 0 && `(${git.ahead} ahead, ${git.behind} behind)`,
    changes.length === 0 && 'has no changes',
  ];
  return [head.filter(Boolean).join(' '), ...bullets(changes)];
}

export function formatBundle(bundle: Bundle, rawPathOf: PathOf): string {
  const pathOf: PathOf = (uri) => escapeControls(rawPathOf(uri));
  const { state, phase, selection, otherSelections, maskedSecrets } = bundle;
  const selections = selection ? [selection, ...otherSelections] : [];
  const repositories = state.gitStatus ? [state.gitStatus, ...state.otherRepositories] : [];
  const tabs = state.openTabs.map(({ uri, isDirty }) => pathOf(uri) + (isDirty ? ' (unsaved)' : ''));
  const gitLines = repositories.map((git) => repository(git, repositories.length > 1, pathOf).join('\n'));
  return [
    '# What I am doing in my editor',
    `Phase: ${phase.phase} (${Math.round(phase.confidence * 100)}% confidence). ${phase.reasoning}.`,
    ...editor(state, pathOf),
    ...section(
      'Selection',
      capped(
        selections.map((one) => selected(one, pathOf).join('\n')),
        CAPS.selections,
      ),
    ),
    ...section(`Last ${bundle.windowSeconds} seconds`, story(bundle, pathOf)),
    ...problems(state, pathOf),
    ...section('Failed command', failure(bundle)),
    ...section('Debugger', debugging(state, pathOf)),
    ...section(
      'Breakpoints',
      bullets(
        capped(
          state.breakpoints.map((one) => breakpoint(one, pathOf)),
          CAPS.breakpoints,
        ),
      ),
    ),
    ...section('Git', capped(gitLines, CAPS.repositories)),
    ...section('Tabs', [
      ...listed('Open', capped(tabs, CAPS.tabs)),
      ...listed('Recently closed', capped(state.recentlyClosed.map(pathOf), CAPS.closed)),
    ]),
    '',
    ...listed('Could not be read', state.unavailable),
    ...(maskedSecrets > 0 ? [`${MASK} stands for a secret (${maskedSecrets} found).`] : []),
    ASK_FOR_MORE,
  ].join('\n');
}
